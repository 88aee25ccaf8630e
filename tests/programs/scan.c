// Inclusive and exclusive scans, in SPMD and generic kernels.
// also: virtual64.cc.O2g
#include "check.h"

enum { MOST = 700 };

static void scan(int n) {
  int inclusive[MOST], highest[MOST], exclusive[MOST], sum = 0, high = 0;
#pragma omp target map(inclusive, highest, sum)
#pragma omp parallel for reduction(inscan, + : sum) reduction(inscan, max : high)
  for (int i = 0; i < n; i++) {
    sum += i;
    high = i % 50 > high ? i % 50 : high;
#pragma omp scan inclusive(sum, high)
    inclusive[i] = sum;
    highest[i] = high;
  }
  CHECK_EQ(sum, n * (n - 1) / 2);
#pragma omp target map(exclusive)
  {
    int before = 0;
#pragma omp parallel for reduction(inscan, + : before)
    for (int i = 0; i < n; i++) {
      exclusive[i] = before;
#pragma omp scan exclusive(before)
      before += i;
    }
  }
  for (int i = 0; i < n; i++) {
    CHECK_EQ(inclusive[i], i * (i + 1) / 2);
    CHECK_EQ(highest[i], i < 49 ? i : 49);
    CHECK_EQ(exclusive[i], i * (i - 1) / 2);
  }
  stop_on_failure("scan", n);
}

int main(void) {
  const int lengths[] = {1, 2, 64, 65, MOST};
  for (int i = 0; i < COUNT(lengths); i++) scan(lengths[i]);
  return report();
}
