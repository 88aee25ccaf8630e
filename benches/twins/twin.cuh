// Device arrays and timed launches for the CUDA twins.
#pragma once
#include "../measure/data.h"
#include "../measure/kernel_timer.h"
#include "../measure/measure.h"
#include <cstdio>
#include <dlfcn.h>

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(status));
  exit(1);
}

static void copy_to_host(void *host, const void *device, size_t bytes) {
  check(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
}

// Times the kernels that `launch` queues on `stream`.
template <class Launch> void queued(Launch launch, cudaStream_t stream = nullptr) {
  static auto timer = (const kernel_timer *)dlsym(dlopen("libcuda.so", RTLD_LAZY), "kernel_timer");
  timer->before_launch(stream);
  launch();
  timer->after_launch(stream);
  check(cudaGetLastError());
}

static void finish() { check(cudaStreamSynchronize(nullptr)); }

template <class Launch> void timed(Launch launch) {
  queued(launch);
  finish();
}

// Seed 0 poisons the array.
template <class T> __global__ void fill(T *array, long n, int seed) {
  long i = blockIdx.x * 256L + threadIdx.x;
  if (i < n) array[i] = seed ? sample(seed, i) : -1;
}

template <class T> void poison(T *array, long n) { fill<<<(n + 255) / 256, 256>>>(array, n, 0); }

template <class T = double> T *device_array(long n, int seed) {
  T *array;
  check(cudaMalloc(&array, n * sizeof(T)));
  fill<<<(n + 255) / 256, 256>>>(array, n, seed);
  check(cudaDeviceSynchronize());
  return array;
}
