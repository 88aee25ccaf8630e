// The debug build traces calls into the runtime when asked.
// devicertl: --debug
// env: LIBOMPTARGET_DEVICE_RTL_DEBUG=3
// prints: __kmpc_parallel_60
#include "check.h"

int main(void) {
  int ran = 0;
#pragma omp target parallel num_threads(2) map(ran)
  add(&ran, 1);
  CHECK_EQ(ran, 2);
  return report();
}
