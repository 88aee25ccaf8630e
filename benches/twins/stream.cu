#include "twin.cuh"

__global__ void empty() {}

__global__ void triad(double *a, double *b, double *c) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = b[i] + 3 * c[i];
}

__global__ void copy_all(double *to, double *from) {
  long i = blockIdx.x * 256L + threadIdx.x;
  to[i] = from[i];
}

int main() {
  int n = 1 << 25;
  double *a = device_array(n, 0), *b = device_array(n, 1), *c = device_array(n, 2);
  auto nothing = [] { empty<<<1, 1>>>(); };
  MEASURE("empty", , timed(nothing), cudaDeviceSynchronize() == cudaSuccess);
  auto copy = [&] { copy_all<<<n / 256, 256>>>(a, b); };
  MEASURE("copy_2^25", poison(a, n), timed(copy), ALL_EQUAL(double, a, n, sample(1, i)));
  auto launch = [&] { triad<<<n / 256, 256>>>(a, b, c); };
  MEASURE("triad_2^25", poison(a, n), timed(launch), ALL_EQUAL(double, a, n, sample(1, i) + 3 * sample(2, i)));
}
