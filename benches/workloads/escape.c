// A local whose address goes to a function that the optimiser cannot see into.
#include "bench.h"
__attribute__((weak, noinline)) void fill(double *v, int i) {
  // Link-time optimisation would see that the address goes no further, and use the stack.
#ifdef __AMDGCN__
  __asm__ volatile("" ::"v"(v)); // AMD's back end has no memory operands.
#else
  __asm__ volatile("" ::"m"(v));
#endif
  for (int k = 0; k < 4; k++) v[k] = i + k;
}
__attribute__((noinline)) double total(int i) {
  double v[4];
  fill(v, i);
  return v[0] + v[1] + v[2] + v[3];
}
static void escape(double *a, int n) {
#pragma omp target teams distribute parallel for is_device_ptr(a)
  for (int i = 0; i < n; i++) a[i] = total(i);
}
int main(void) {
  int n = 1 << 16;
  double *a = device_array(n, 0);
  MEASURE("escape_2^16", poison(a, n), escape(a, n), ALL_EQUAL(double, a, n, 4.0 * i + 6));
}
