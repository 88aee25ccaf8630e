// The cases of the transfer workload and its twin. `round_trip` adds one to each element, on the device.
#pragma once
#include "data.h"
#include "measure.h"

static void round_trip(double *a, long n);

static bool counted(const double *a, long n, int trips) {
  for (long i = 0; i < n; i++)
    if (a[i] != i + trips) return false;
  return true;
}

static void measure_transfers(void) {
  static const char *const names[] = {"map_128_MiB", "sweep/map_1_MiB", "sweep/map_32_KiB"};
  static const long counts[] = {1 << 24, 1 << 17, 1 << 12};
  double *a = (double *)malloc(counts[0] * sizeof *a);
  for (int s = 0; s < 3; s++) {
    long n = counts[s];
    int trips = 0;
    for (long i = 0; i < n; i++) a[i] = i;
    MEASURE(names[s], , (round_trip(a, n), trips++), counted(a, n, trips));
  }
}
