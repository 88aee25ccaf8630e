#include "twin.cuh"
#include <cub/block/block_reduce.cuh>

__global__ void gemv(double *y, double *m, double *x, int cols) {
  using Reduce = cub::BlockReduce<double, 128>;
  __shared__ Reduce::TempStorage storage;
  double sum = 0;
  for (int c = threadIdx.x; c < cols; c += 128) sum += m[(long)blockIdx.x * cols + c] * x[c];
  sum = Reduce(storage).Sum(sum);
  if (threadIdx.x == 0) y[blockIdx.x] = sum;
}

int main() {
  int rows = 1 << 17, cols = 256;
  double *y = device_array(rows, 0), *m = device_array((long)rows * cols, 1), *x = device_array(cols, 2);
  auto launch = [&] { gemv<<<rows, 128>>>(y, m, x, cols); };
  MEASURE("gemv_131072x256", poison(y, rows), timed(launch), ALL_EQUAL(double, y, rows, expected_row(i, cols)));
}
