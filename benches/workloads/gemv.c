// One row per team, reduced by the team's threads.
#include "bench.h"
static void gemv(double *y, double *m, double *x, int rows, int cols) {
#pragma omp target teams distribute is_device_ptr(y, m, x)
  for (int r = 0; r < rows; r++) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int c = 0; c < cols; c++) sum += m[(long)r * cols + c] * x[c];
    y[r] = sum;
  }
}
int main(void) {
  // The first shape is the headline. The others keep a launch shape from being tuned to it alone.
  static const int shapes[][2] = {{1 << 17, 256}, {1 << 20, 32}, {1 << 13, 1 << 12}, {256, 1 << 17}};
  double *y = device_array(1 << 20, 0), *m = device_array(1 << 25, 1), *x = device_array(1 << 17, 2);
  for (int s = 0; s < 4; s++) {
    int rows = shapes[s][0], cols = shapes[s][1];
    double *wanted = malloc(rows * sizeof *wanted);
    for (int r = 0; r < rows; r++) wanted[r] = expected_row(r, cols);
    char name[64];
    snprintf(name, sizeof name, "%sgemv_%dx%d", s ? "sweep/" : "", rows, cols);
    MEASURE(name, poison(y, rows), gemv(y, m, x, rows, cols), ALL_EQUAL(double, y, rows, wanted[i]));
    free(wanted);
  }
}
