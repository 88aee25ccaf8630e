// Prints the order in which threads reach a counter, and what the device's clock then reads.
#include "device.h"

enum { TEAMS = 4, THREADS = 128, PLACES = 4 * TEAMS * THREADS };

int main(void) {
  int next = 0, order[PLACES];
  double time = 0;
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(next, order, time)
#pragma omp parallel num_threads(THREADS)
  for (int turn = 0; turn < 4; turn++) {
    int place = __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED);
    order[place] = omp_get_team_num() * THREADS + omp_get_thread_num();
    // On AMD a thread of the host answers this, in its own time.
    if (place % 100 == 0) printf("%.*s", place / PLACES, "-");
    if (place == PLACES - 1) time = omp_get_wtime();
  }
  for (int place = 0; place < next; place++) printf("%d ", order[place]);
  printf("\n%.9f\n", time);
}
