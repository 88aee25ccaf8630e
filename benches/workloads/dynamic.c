// A dynamic schedule inside each team.
#include "bench.h"
static void dynamic(double *a, int teams, int each) {
#pragma omp target teams distribute is_device_ptr(a)
  for (int t = 0; t < teams; t++) {
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < each; i++) a[t * each + i] = t + i;
  }
}
int main(void) {
  int teams = 1024, each = 4096, n = teams * each;
  double *a = device_array(n, 0);
  MEASURE("dynamic_2^22", poison(a, n), dynamic(a, teams, each), ALL_EQUAL(double, a, n, i / each + i % each));
}
