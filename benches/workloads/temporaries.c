// Steps that each map a scratch array of 2 MiB, use it in two kernels, and give it up.
#include "bench.h"
enum { N = 1 << 18, STEPS = 20 };
static void steps(double *a, double *scratch) {
  for (int step = 0; step < STEPS; step++) {
#pragma omp target data map(alloc : scratch[ : N])
    {
#pragma omp target teams distribute parallel for is_device_ptr(a)
      for (int i = 0; i < N; i++) scratch[i] = step ? a[i] + 1 : i;
#pragma omp target teams distribute parallel for is_device_ptr(a)
      for (int i = 0; i < N; i++) a[i] = scratch[N - 1 - i];
    }
  }
}
int main(void) {
  double *a = device_array(N, 0), *scratch = malloc(N * sizeof *scratch);
  MEASURE("temporaries_20_steps", poison(a, N), steps(a, scratch), ALL_EQUAL(double, a, N, i + STEPS - 1));
}
