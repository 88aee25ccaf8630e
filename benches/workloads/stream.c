// Kernels in which the runtime should vanish.
#include "bench.h"
static void empty(void) {
#pragma omp target
  {}
}
static void triad(double *a, double *b, double *c, int n) {
#pragma omp target teams distribute parallel for is_device_ptr(a, b, c)
  for (int i = 0; i < n; i++) a[i] = b[i] + 3 * c[i];
}
// With `simd`, a 64-bit index and little to do, a thread's overhead shows most.
static void copy(double *to, double *from, long n) {
#pragma omp target teams distribute parallel for simd is_device_ptr(to, from)
  for (long i = 0; i < n; i++) to[i] = from[i];
}
static bool runs_on_device(void) {
  bool on_host = true;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  return !on_host;
}
int main(void) {
  int n = 1 << 25;
  double *a = device_array(n, 0), *b = device_array(n, 1), *c = device_array(n, 2);
  MEASURE("empty", , empty(), runs_on_device());
  MEASURE("copy_2^25", poison(a, n), copy(a, b, n), ALL_EQUAL(double, a, n, sample(1, i)));
  for (int log = 25; log >= 10; log -= 5) {
    n = 1 << log;
    MEASURE(sized(log == 25 ? "triad" : "sweep/triad", log), poison(a, n), triad(a, b, c, n),
            ALL_EQUAL(double, a, n, sample(1, i) + 3 * sample(2, i)));
  }
}
