// Reductions over the whole grid.
#include "bench.h"
static double dot(double *a, double *b, int n) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) is_device_ptr(a, b)
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}
static struct stats stats(double *a, int n) {
  double sum = 0, squares = 0, low = 1e9, high = -1e9;
#pragma omp target teams distribute parallel for reduction(+ : sum, squares) reduction(min : low) reduction(max : high) is_device_ptr(a)
  for (int i = 0; i < n; i++) {
    sum += a[i];
    squares += a[i] * a[i];
    low = a[i] < low ? a[i] : low;
    high = a[i] > high ? a[i] : high;
  }
  return (struct stats){sum, squares, low, high};
}
struct histogram {
  int bins[16];
};
static struct histogram histogram(double *a, int n) {
  int bins[16] = {0};
#pragma omp target teams distribute parallel for reduction(+ : bins) is_device_ptr(a)
  for (int i = 0; i < n; i++) bins[(i + (int)a[i]) & 15]++;
  struct histogram result;
  memcpy(result.bins, bins, sizeof bins);
  return result;
}
int main(void) {
  int n = 1 << 25;
  double *a = device_array(n, 1), *b = device_array(n, 2);
  static const int sizes[] = {16, 20, 25};
  for (int s = 0; s < 3; s++) {
    double sum, wanted = expected_dot(1 << sizes[s]);
    MEASURE_RESULT(sized("dot", sizes[s]), sum, dot(a, b, 1 << sizes[s]), sum == wanted);
  }

  for (int log = 16; log <= 25; log += 9) {
    struct stats s, wanted = expected_stats(1 << log);
    MEASURE_RESULT(sized("stats", log), s, stats(a, 1 << log), !memcmp(&s, &wanted, sizeof s));
  }

  struct histogram h, wanted = {0};
  for (int i = 0; i < 1 << 22; i++) wanted.bins[(i + (int)sample(1, i)) & 15]++;
  MEASURE_RESULT("histogram_2^22", h, histogram(a, 1 << 22), !memcmp(&h, &wanted, sizeof h));
}
