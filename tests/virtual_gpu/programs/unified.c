// With unified shared memory, a kernel may use the host's pointers.
#include "device.h"
#pragma omp requires unified_shared_memory

int main(void) {
  int *number = calloc(1, sizeof(int));
#pragma omp target
  *number = 41 + !omp_is_initial_device();
  printf("%d\n", *number);
}
