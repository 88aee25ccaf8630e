// The arithmetic that an OpenMP workload and its CUDA twin share, so that only their launches differ.
#pragma once
#include "data.h"

// Particle transport: each particle searches the tables of many nuclides, and interpolates in them.
enum { NUCLIDES = 256, POINTS = 1 << 13, CHANNELS = 6, PARTICLES = 1 << 21 };
enum { ROW = CHANNELS + 1, TABLE = NUCLIDES * POINTS * ROW };

// A row holds an energy, which rises with the row, and a cross section for each channel.
ANYWHERE static inline double table_entry(int i) {
  return i % ROW ? sample(1, i) : i / ROW % POINTS + (sample(2, i) - 1) / 512;
}

// The channel with the largest total.
ANYWHERE static inline double strongest_channel(const double *table, int particle) {
  uint32_t random = scramble(particle);
  double energy = 1 + (POINTS - 3) * (random / 4294967296.0), totals[CHANNELS] = {0};
  for (int n = random % 8 ? 4 : 48; n > 0; n--) {
    random = scramble(random + n);
    const double *rows = table + (long)(random % NUCLIDES) * POINTS * ROW;
    int low = 0, high = POINTS - 1;
    while (high - low > 1) {
      int middle = (low + high) / 2;
      if (rows[middle * ROW] > energy) high = middle;
      else low = middle;
    }
    const double *below = rows + low * ROW, *above = below + ROW;
    double fraction = (energy - below[0]) / (above[0] - below[0]);
    for (int c = 0; c < CHANNELS; c++) totals[c] += below[c + 1] + fraction * (above[c + 1] - below[c + 1]);
  }
  int strongest = 0;
  double largest = totals[0];
  for (int c = 1; c < CHANNELS; c++)
    if (totals[c] > largest) largest = totals[c], strongest = c;
  return strongest;
}

static inline double *host_table(void) {
  double *table = (double *)malloc(TABLE * sizeof *table);
  for (int i = 0; i < TABLE; i++) table[i] = table_entry(i);
  return table;
}

// The host would take long over every particle, so it checks one in 64, and that all were written.
static inline bool transported(const double *table, const double *channels) {
  static double copy[PARTICLES];
  copy_to_host(copy, channels, sizeof copy);
  for (int i = 0; i < PARTICLES; i++)
    if (copy[i] < 0 || (i % 64 == 0 && copy[i] != strongest_channel(table, i))) return false;
  return true;
}

// Heat flow on a periodic grid, whose outermost cells are copies of the opposite side.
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
