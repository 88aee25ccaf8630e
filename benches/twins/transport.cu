#include "../measure/transport.h"
#include "twin.cuh"

__global__ void transport(const double *table, double *channels) {
  int i = blockIdx.x * 256 + threadIdx.x;
  channels[i] = strongest_channel(table, i);
}

int main() {
  double *table = host_table(), *copy = device_array(TABLE, 0), *channels = device_array(PARTICLES, 0);
  check(cudaMemcpy(copy, table, TABLE * sizeof *table, cudaMemcpyHostToDevice));
  auto launch = [&] { transport<<<PARTICLES / 256, 256>>>(copy, channels); };
  MEASURE("transport_2^21", poison(channels, PARTICLES), timed(launch), transported(table, channels));
}
