// Blocks pass from team to team through the heap, in parties of lanes. With the runtime under the
// checker, each new owner must come after the last.
// also: virtual32.runtime virtual64.runtime
// devicertl: --heap-size 1M
#include "check.h"

int main(void) {
  int sum = 0;
#pragma omp target teams num_teams(40) thread_limit(64) reduction(+ : sum)
#pragma omp parallel
  for (int bytes = 16; bytes <= 256; bytes *= 4) {
    int *block = omp_alloc(bytes, omp_default_mem_alloc);
    *block = 1;
#pragma omp for schedule(dynamic) reduction(+ : sum)
    for (int i = 0; i < 8; i++) sum += *block;
    omp_free(block, omp_default_mem_alloc);
  }
  CHECK_EQ(sum, 40 * 3 * 8);
  return report();
}
