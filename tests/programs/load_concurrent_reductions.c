// Reductions launched at once from 16 host threads and from nowait regions keep their totals apart.
// needs: address-dependencies
#include "check.h"

enum { HOST_THREADS = 16 };

int main(void) {
  const int n = load(2000, 500000), rounds = load(1, 40), teams = load(5, 1500);
#pragma omp parallel num_threads(HOST_THREADS)
  for (int round = 0; round < rounds; round++) {
    const int step = 1 + omp_get_thread_num() + round;
    long waited = 0, deferred = 0, *total = &deferred;
#pragma omp target teams distribute parallel for nowait num_teams(teams) map(total[0 : 1]) reduction(+ : total[0 : 1])
    for (int i = 0; i < n; i++) total[0] -= step;
#pragma omp target teams distribute parallel for num_teams(teams + step) thread_limit(64) reduction(+ : waited)
    for (int i = 0; i < n; i++) waited += step;
#pragma omp taskwait
    CHECK_EQ(waited, (long)n * step);
    CHECK_EQ(deferred, (long)n * -step);
  }
  return report();
}
