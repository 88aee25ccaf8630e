// Twins of the kernels written in Rust.
#include "reduce.cuh"

__global__ void saxpy(float *out, float a, const float *x, const float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a * x[i] + y[i];
}

int main() {
  int n = 1 << 25;
  float *out = device_array<float>(n, 0), *x = device_array<float>(n, 1), *y = device_array<float>(n, 2);
  auto launch = [&] { saxpy<<<n / 256, 256>>>(out, 3, x, y, n); };
  MEASURE("rust/saxpy_2^25", poison(out, n), timed(launch), ALL_EQUAL(float, out, n, 3 * sample(1, i) + sample(2, i)));
  double *a = device_array(n, 1), *b = device_array(n, 2), sum, wanted = expected_dot(n);
  MEASURE_RESULT("rust/dot_2^25", sum, dot(a, b, n), sum == wanted);
}
