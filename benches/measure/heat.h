// The arithmetic of heat flow, which the OpenMP workload and its CUDA twin share.
#pragma once
#include "data.h"

// The grid is periodic: its outermost cells are copies of the opposite side.
enum { SIDE = 512, CELLS = SIDE * SIDE, STEPS = 20 };

ANYWHERE static inline double smoothed(const double *u, int i) {
  return 0.25 * (u[i - 1] + u[i + 1] + u[i - SIDE] + u[i + SIDE]);
}
ANYWHERE static inline void wrap_row(double *u, int y) {
  u[y * SIDE] = u[y * SIDE + SIDE - 2];
  u[y * SIDE + SIDE - 1] = u[y * SIDE + 1];
}
ANYWHERE static inline void wrap_column(double *u, int x) {
  u[x] = u[(SIDE - 2) * SIDE + x];
  u[(SIDE - 1) * SIDE + x] = u[SIDE + x];
}

// The sum over the steps of the largest change. Twenty quarterings of small whole numbers are exact.
static inline double expected_changes(void) {
  static double u[CELLS], next[CELLS];
  double changes = 0;
  for (int i = 0; i < CELLS; i++) u[i] = sample(1, i);
  for (int step = 0; step < STEPS; step++) {
    double change = 0;
    for (int k = 0; k < SIDE; k++) wrap_row(u, k);
    for (int k = 0; k < SIDE; k++) wrap_column(u, k);
    for (int y = 1; y < SIDE - 1; y++)
      for (int i = y * SIDE + 1; i < (y + 1) * SIDE - 1; i++) {
        next[i] = smoothed(u, i);
        if (__builtin_fabs(next[i] - u[i]) > change) change = __builtin_fabs(next[i] - u[i]);
      }
    for (int i = 0; i < CELLS; i++) u[i] = next[i];
    changes += change;
  }
  return changes;
}
