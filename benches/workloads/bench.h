// Device arrays for the OpenMP workloads.
#pragma once
#include "../measure/data.h"
#include "../measure/measure.h"
#include <omp.h>
#include <stdio.h>
#include <string.h>

static inline void *device_alloc(size_t bytes) {
  void *memory = omp_target_alloc(bytes, omp_get_default_device());
  if (!memory) {
    fprintf(stderr, "cannot allocate %zu bytes on the device\n", bytes);
    exit(1);
  }
  return memory;
}

static void copy_to_host(void *host, const void *device, size_t bytes) {
  if (omp_target_memcpy(host, device, bytes, 0, 0, omp_get_initial_device(), omp_get_default_device())) abort();
}

// Seed 0 poisons the array: no workload writes a negative number.
static void fill_array(double *array, long n, int seed) {
#pragma omp target teams distribute parallel for is_device_ptr(array)
  for (long i = 0; i < n; i++) array[i] = seed ? sample(seed, i) : -1;
}

static inline void poison(double *array, long n) { fill_array(array, n, 0); }

static inline double *device_array(long n, int seed) {
  double *array = device_alloc(n * sizeof *array);
  fill_array(array, n, seed);
  return array;
}

static inline const char *sized(const char *name, int log2_size) {
  static char text[64];
  snprintf(text, sizeof text, "%s_2^%d", name, log2_size);
  return text;
}
