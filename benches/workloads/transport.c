// One long kernel that needs many registers, and reads memory at random.
#include "../measure/transport.h"
#include "bench.h"
static void transport(const double *table, double *channels) {
#pragma omp target teams distribute parallel for is_device_ptr(channels)
  for (int i = 0; i < PARTICLES; i++) channels[i] = strongest_channel(table, i);
}
int main(void) {
  double *table = host_table(), *channels = device_array(PARTICLES, 0);
#pragma omp target data map(to : table[ : TABLE])
  MEASURE("transport_2^21", poison(channels, PARTICLES), transport(table, channels), transported(table, channels));
}
