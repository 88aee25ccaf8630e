// A library routine with its own parallel loop, called from a parallel loop.
#include "bench.h"
__attribute__((noinline)) void scale(double *v, double by) {
#pragma omp parallel for
  for (int k = 0; k < 4; k++) v[k] = by * k;
}
static void nested(double *a, int n) {
#pragma omp target teams distribute parallel for is_device_ptr(a)
  for (int i = 0; i < n; i++) scale(a + 4 * i, i);
}
int main(void) {
  int n = 1 << 14;
  double *a = device_array(4 * n, 0);
  MEASURE("nested_2^14", poison(a, 4 * n), nested(a, n), ALL_EQUAL(double, a, 4 * n, i / 4 * (i % 4)));
}
