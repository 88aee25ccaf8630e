// A team-local stencil with two barriers a step.
#include "bench.h"
static void rotate(double *a, int teams, int count) {
#pragma omp target teams num_teams(teams) thread_limit(128) is_device_ptr(a)
#pragma omp parallel
  {
    double *row = a + omp_get_team_num() * 128;
    int me = omp_get_thread_num(), threads = omp_get_num_threads();
    row[me] = me;
    for (int s = 0; s < count; s++) {
#pragma omp barrier
      double next = row[(me + 1) % threads];
#pragma omp barrier
      row[me] = next + 1;
    }
  }
}
int main(void) {
  // Where the array lies moves the time by a few percent, so each call uses another.
  enum { PLACES = 32 };
  int teams = 1024, n = teams * 128, calls = 0;
  double *places = device_array(PLACES * n, 0), *a;
  MEASURE("barrier_1000_steps", poison(places, PLACES * n), rotate(a = places + calls++ % PLACES * n, teams, 1000),
          ALL_EQUAL(double, a, n, (i + 1000) % 128 + 1000));
}
