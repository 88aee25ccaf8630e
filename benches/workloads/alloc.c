// Each iteration takes and returns a small block from the default allocator.
#include "bench.h"
static void scratch(double *a, int n) {
#pragma omp target teams distribute parallel for is_device_ptr(a)
  for (int i = 0; i < n; i++) {
    volatile double *v = omp_alloc(32, omp_default_mem_alloc);
    // The address escapes, or link-time optimisation would move the block to the stack.
    ((volatile double *volatile *)a)[i] = v;
    v[1] = i;
    a[i] = v[1];
    omp_free((void *)v, omp_default_mem_alloc);
  }
}
int main(void) {
  int n = 1 << 16;
  double *a = device_array(n, 0);
  MEASURE("alloc_2^16", poison(a, n), scratch(a, n), ALL_EQUAL(double, a, n, i));
}
