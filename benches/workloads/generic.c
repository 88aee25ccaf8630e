// Serial code between parallel regions, behind a call that keeps the kernel in generic mode.
#include "bench.h"
__attribute__((weak, noinline)) void note(double *step, int s) {
  // Link-time optimisation sees through a weak function, but not through assembly.
  __asm__ volatile("");
  *step = s;
}
static void steps(double *a, double *log, int teams, int count) {
#pragma omp target teams distribute is_device_ptr(a, log)
  for (int t = 0; t < teams; t++)
    for (int s = 0; s < count; s++) {
      note(log + t, s);
#pragma omp parallel for
      for (int i = 0; i < 128; i++) a[t * 128 + i] = log[t];
    }
}
int main(void) {
  int teams = 1024, n = teams * 128;
  double *a = device_array(n, 0), *log = device_array(teams, 0);
  MEASURE("generic_200_regions", poison(a, n), steps(a, log, teams, 200), ALL_EQUAL(double, a, n, 199));
}
