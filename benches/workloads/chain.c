// Short kernels that depend on each other, queued with `nowait` and awaited once.
#include "bench.h"
enum { N = 1 << 12, LAUNCHES = 200 };
static void chain(double *a) {
  for (int launch = 0; launch < LAUNCHES; launch++) {
#pragma omp target teams distribute parallel for is_device_ptr(a) depend(inout : a[0]) nowait
    for (int i = 0; i < N; i++) a[i] = launch ? a[i] + 1 : i;
  }
#pragma omp taskwait
}
int main(void) {
  double *a = device_array(N, 0);
  MEASURE("chain_200_nowait", poison(a, N), chain(a), ALL_EQUAL(double, a, N, i + LAUNCHES - 1));
}
