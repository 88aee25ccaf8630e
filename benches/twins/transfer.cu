#include "../measure/transfer.h"
#include "twin.cuh"

__global__ void increment(double *a) { a[blockIdx.x * 256L + threadIdx.x] += 1; }

static void round_trip(double *a, long n) {
  static double *copy = device_array(1 << 24, 0);
  check(cudaMemcpy(copy, a, n * sizeof *a, cudaMemcpyHostToDevice));
  queued([&] { increment<<<n / 256, 256>>>(copy); });
  copy_to_host(a, copy, n * sizeof *a);
}

int main() { measure_transfers(); }
