// The twin of the heat flow, in C and in Fortran. It waits only for each step's reduction.
#pragma once
#include "../measure/heat.h"
#include "reduce.cuh"

__global__ void wrap_rows(double *u) { wrap_row(u, blockIdx.x * 128 + threadIdx.x); }
__global__ void wrap_columns(double *u) { wrap_column(u, blockIdx.x * 128 + threadIdx.x); }

__global__ void assign(double *to, const double *from) {
  int i = blockIdx.x * 256 + threadIdx.x;
  to[i] = from[i];
}

// Smooths one of the inner cells, and gives its change.
struct Smooth {
  double *u, *next;
  __host__ __device__ double operator()(int cell) const {
    int i = (1 + cell / (SIDE - 2)) * SIDE + 1 + cell % (SIDE - 2);
    next[i] = smoothed(u, i);
    return fabs(next[i] - u[i]);
  }
};

struct Larger {
  __host__ __device__ double operator()(double a, double b) const { return fmax(a, b); }
};

static double simulate(const double *start, double *u, double *next) {
  queued([&] { assign<<<CELLS / 256, 256>>>(u, start); });
  double changes = 0;
  for (int step = 0; step < STEPS; step++) {
    queued([&] { wrap_rows<<<SIDE / 128, 128>>>(u); });
    queued([&] { wrap_columns<<<SIDE / 128, 128>>>(u); });
    changes += reduce((SIDE - 2) * (SIDE - 2), Smooth{u, next}, Larger{}, 0.0);
    queued([&] { assign<<<CELLS / 256, 256>>>(u, next); });
  }
  finish();
  return changes;
}

static void measure_heat(const char *name) {
  double *start = device_array(CELLS, 1), *u = device_array(CELLS, 0), *next = device_array(CELLS, 1);
  double changes, wanted = expected_changes();
  MEASURE_RESULT(name, changes, simulate(start, u, next), changes == wanted);
}
