#include "twin.cuh"
enum { N = 1 << 12, LAUNCHES = 200 };

__global__ void step(double *a, int launch) {
  int i = blockIdx.x * 256 + threadIdx.x;
  a[i] = launch ? a[i] + 1 : i;
}

static void chain(double *a) {
  for (int launch = 0; launch < LAUNCHES; launch++) queued([&] { step<<<N / 256, 256>>>(a, launch); });
  finish();
}

int main() {
  double *a = device_array(N, 0);
  MEASURE("chain_200_nowait", poison(a, N), chain(a), ALL_EQUAL(double, a, N, i + LAUNCHES - 1));
}
