// A kernel that recurses or has an alloca gets a larger stack, and a fault is named with its fix.
// only: hardware
// stops overflow: probably had a stack overflow
// stops overflow: Set LIBOMPTARGET_STACK_SIZE=65536
// stops unmapped: in main, used an address that is not the device's
// stops queued: or one that was launched before it, used an address that is not the device's
#include "check.h"
#include <string.h>

#pragma omp declare target
__attribute__((noinline)) static int sum_on_stack(int count) {
  int *values = opaque(__builtin_alloca(count * sizeof(int))), sum = 0;
  for (int i = 0; i < count; i++) values[i] = i;
  for (int i = 0; i < count; i++) sum += ((int *)opaque(values))[i];
  return sum;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  const char *how = argc > 1 ? argv[1] : "";
  int count = strcmp(how, "overflow") ? 3000 : 10000, sum = 0;
#pragma omp target map(sum)
  sum = sum_on_stack(count);
  CHECK_EQ(sum, count * (count - 1) / 2);

  int *nowhere = (int *)(16L * argc);
  if (!strcmp(how, "unmapped")) {
#pragma omp target is_device_ptr(nowhere) map(sum)
    sum = *nowhere;
  }
  if (!strcmp(how, "queued")) {
#pragma omp target is_device_ptr(nowhere) nowait
    *nowhere = 1;
#pragma omp taskwait
  }
  return report();
}
