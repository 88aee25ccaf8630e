// Every thread of every team enters a critical section that guards its team's counter.
#include "bench.h"
static void count(double *counters, int teams) {
#pragma omp target teams distribute is_device_ptr(counters)
  for (int t = 0; t < teams; t++) {
    counters[t] = 0;
#pragma omp parallel for
    for (int i = 0; i < 128; i++) {
#pragma omp critical
      counters[t] += 1;
    }
  }
}
int main(void) {
  int teams = 256;
  double *counters = device_array(teams, 0);
  MEASURE("critical_256_teams", poison(counters, teams), count(counters, teams), ALL_EQUAL(double, counters, teams, 128));
}
