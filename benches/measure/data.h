// Input data that the host can recompute, and checks against it. Shared by OpenMP and CUDA programs.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

ANYWHERE static inline uint32_t scramble(uint32_t x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

// Element `i` of array `seed`: a whole number from 1 to 256, so that sums are exact in any order.
ANYWHERE static inline double sample(int seed, long i) { return 1 + (scramble(i + seed * 0x9e3779b9u) >> 24); }

static inline bool close_to(double value, double wanted, double tolerance) {
  return __builtin_fabs(value - wanted) <= tolerance * __builtin_fabs(wanted);
}

static void copy_to_host(void *host, const void *device, size_t bytes);

// Whether every element `i` of a device array equals `wanted`, an expression in `i`.
#define ALL_EQUAL(type, array, count, wanted)                                  \
  ({                                                                           \
    type *copy_ = (type *)malloc((count) * sizeof(type));                      \
    copy_to_host(copy_, array, (count) * sizeof(type));                        \
    long wrong_ = 0;                                                           \
    for (long i = 0; i < (count); i++) wrong_ += copy_[i] != (wanted);         \
    free(copy_);                                                               \
    wrong_ == 0;                                                               \
  })

static inline double expected_dot(long n) {
  double sum = 0;
  for (long i = 0; i < n; i++) sum += sample(1, i) * sample(2, i);
  return sum;
}

static inline double expected_row(long row, int columns) {
  double sum = 0;
  for (int c = 0; c < columns; c++) sum += sample(1, row * columns + c) * sample(2, c);
  return sum;
}

struct stats {
  double sum, squares, low, high;
};

static inline struct stats expected_stats(long n) {
  struct stats s = {0, 0, 1e9, -1e9};
  for (long i = 0; i < n; i++) {
    double x = sample(1, i);
    s.sum += x;
    s.squares += x * x;
    s.low = x < s.low ? x : s.low;
    s.high = x > s.high ? x : s.high;
  }
  return s;
}
