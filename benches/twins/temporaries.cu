// The scratch array is allocated once, as a CUDA program would do it.
#include "twin.cuh"
enum { N = 1 << 18, STEPS = 20 };

__global__ void advance(double *scratch, const double *a, int step) {
  int i = blockIdx.x * 256 + threadIdx.x;
  scratch[i] = step ? a[i] + 1 : i;
}

__global__ void reverse(double *a, const double *scratch) {
  int i = blockIdx.x * 256 + threadIdx.x;
  a[i] = scratch[N - 1 - i];
}

static void steps(double *a, double *scratch) {
  for (int step = 0; step < STEPS; step++) {
    queued([&] { advance<<<N / 256, 256>>>(scratch, a, step); });
    queued([&] { reverse<<<N / 256, 256>>>(a, scratch); });
  }
  finish();
}

int main() {
  double *a = device_array(N, 0), *scratch = device_array(N, 0);
  MEASURE("temporaries_20_steps", poison(a, N), steps(a, scratch), ALL_EQUAL(double, a, N, i + STEPS - 1));
}
