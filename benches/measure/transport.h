// The arithmetic of particle transport, which the OpenMP workload and its CUDA twin share.
#pragma once
#include "data.h"

// Each particle searches the tables of many nuclides, and interpolates in them.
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
