// Plain data passes from thread to thread, across warps, through each construct that orders them.
// With the runtime checked, a fence that is missing there shows as a race here.
// also: virtual64.runtime
// also: clang.O2
// needs: locks-across-teams
#include "check.h"

enum { THREADS = 160, N = 2 * THREADS };

int main(void) {
  int locked = 0, ordered = 0, chain[N] = {0}, slots[THREADS];
  long sum = 0;
#pragma omp target parallel num_threads(THREADS) map(locked, ordered, chain, slots)
  {
#pragma omp critical
    locked++;
#pragma omp for ordered schedule(static, 1)
    for (int i = 0; i < N; i++) {
#pragma omp ordered
      ordered = (3 * ordered + i) % 1009;
    }
#pragma omp for ordered(1) schedule(static, 1)
    for (int i = 1; i < N; i++) {
#pragma omp ordered depend(sink : i - 1)
      chain[i] = chain[i - 1] + 1;
#pragma omp ordered depend(source)
    }
    slots[omp_get_thread_num()] = omp_get_thread_num();
#pragma omp barrier
    CHECK_EQ(slots[(omp_get_thread_num() + 64) % omp_get_num_threads()], (omp_get_thread_num() + 64) % omp_get_num_threads());
#pragma omp single nowait
    CHECK_EQ(locked, omp_get_num_threads());
  }
#pragma omp target parallel for num_threads(THREADS) reduction(+ : sum)
  for (int i = 0; i < N; i++) sum += i;
  int entries = 0;
#pragma omp target teams distribute num_teams(4) map(entries)
  for (int team = 0; team < 4; team++) {
#pragma omp parallel num_threads(1)
#pragma omp critical
    entries++;
  }

  CHECK_EQ(entries, 4);
  int expected = 0;
  for (int i = 0; i < N; i++) expected = (3 * expected + i) % 1009;
  CHECK_EQ(ordered, expected);
  CHECK_EQ(chain[N - 1], N - 1);
  CHECK_EQ(sum, N * (N - 1) / 2);
  return report();
}
