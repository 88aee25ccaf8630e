// Time steps of four short kernels, one of them a reduction, on arrays that stay mapped.
#include "../measure/heat.h"
#include "bench.h"
static double step(double *u, double *next) {
#pragma omp target teams distribute parallel for
  for (int y = 0; y < SIDE; y++) wrap_row(u, y);
#pragma omp target teams distribute parallel for
  for (int x = 0; x < SIDE; x++) wrap_column(u, x);
  double change = 0;
#pragma omp target teams distribute parallel for simd collapse(2) reduction(max : change)
  for (int y = 1; y < SIDE - 1; y++)
    for (int x = 1; x < SIDE - 1; x++) {
      int i = y * SIDE + x;
      next[i] = smoothed(u, i);
      change = __builtin_fmax(change, __builtin_fabs(next[i] - u[i]));
    }
#pragma omp target teams distribute parallel for simd
  for (int i = 0; i < CELLS; i++) u[i] = next[i];
  return change;
}
static double simulate(double *u, double *next) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < CELLS; i++) u[i] = next[i] = sample(1, i);
  double changes = 0;
  for (int s = 0; s < STEPS; s++) changes += step(u, next);
  return changes;
}
int main(void) {
  double *u = malloc(CELLS * sizeof *u), *next = malloc(CELLS * sizeof *next);
  double changes, wanted = expected_changes();
#pragma omp target data map(alloc : u[ : CELLS], next[ : CELLS])
  MEASURE_RESULT("heat_20_steps", changes, simulate(u, next), changes == wanted);
}
