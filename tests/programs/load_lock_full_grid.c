// A lock and a critical region exclude across the whole device, and publish plain stores.
// needs: locks-across-teams
#include "check.h"

int main(void) {
  // At full load the grid is larger than any device holds at once.
  const int teams = load(6, 2200), threads = 128;
  long by_lock = 0, by_critical = 0;
  omp_lock_t lock;
#pragma omp target data map(alloc : lock) map(by_lock, by_critical)
  {
#pragma omp target map(lock)
    omp_init_lock(&lock);
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads) map(lock, by_lock)
    for (int i = 0; i < teams * threads; i++) {
      omp_set_lock(&lock);
      by_lock = *(volatile long *)&by_lock + 1;
      omp_unset_lock(&lock);
    }
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads) map(by_critical)
    for (int i = 0; i < teams * threads; i++) {
#pragma omp critical
      by_critical++;
    }
#pragma omp target map(lock)
    omp_destroy_lock(&lock);
  }
  CHECK_EQ(by_lock, teams * threads);
  CHECK_EQ(by_critical, teams * threads);
  return report();
}
