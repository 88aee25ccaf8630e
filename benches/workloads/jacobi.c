// Jacobi sweeps over a grid: collapsed loops, with the largest change as the residual.
#include "bench.h"
enum { SIDE = 2048, N = SIDE * SIDE, STEPS = 10 };

static double relaxed(const double *u, int i) { return 0.25 * (u[i - 1] + u[i + 1] + u[i - SIDE] + u[i + SIDE]); }

static double sweep(double *to, double *from) {
  double residual = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(max : residual) is_device_ptr(to, from)
  for (int y = 1; y < SIDE - 1; y++)
    for (int x = 1; x < SIDE - 1; x++) {
      int i = y * SIDE + x;
      to[i] = relaxed(from, i);
      double change = __builtin_fabs(to[i] - from[i]);
      residual = change > residual ? change : residual;
    }
  return residual;
}

// Leaves the last sweep in `grids[1]`.
static double solve(double *start, double *grids[2]) {
  double residual = sweep(grids[0], start);
  for (int step = 1; step < STEPS; step++) residual = sweep(grids[step % 2], grids[1 - step % 2]);
  return residual;
}

// Ten quarterings of small whole numbers are exact, so the device must match this to the bit.
static double solve_on_host(double grids[2][N]) {
  for (int i = 0; i < N; i++) grids[0][i] = grids[1][i] = sample(1, i);
  double residual = 0;
  for (int step = 0; step < STEPS; step++) {
    double *to = grids[step % 2], *from = grids[1 - step % 2];
    residual = 0;
    for (int y = 1; y < SIDE - 1; y++)
      for (int i = y * SIDE + 1; i < (y + 1) * SIDE - 1; i++) {
        to[i] = relaxed(from, i);
        if (__builtin_fabs(to[i] - from[i]) > residual) residual = __builtin_fabs(to[i] - from[i]);
      }
  }
  return residual;
}

int main(void) {
  static double wanted[2][N];
  double wanted_residual = solve_on_host(wanted), residual;
  double *start = device_array(N, 1), *grids[2] = {device_array(N, 1), device_array(N, 1)};
  MEASURE("jacobi_10_sweeps", fill_array(grids[1], N, 1), residual = solve(start, grids),
          residual == wanted_residual && ALL_EQUAL(double, grids[1], N, wanted[1][i]));
}
