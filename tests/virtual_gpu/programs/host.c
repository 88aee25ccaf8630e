// A kernel waits for another host thread's kernel. With an argument, the host then crashes.
#include "device.h"
#include <unistd.h>

#pragma omp begin declare target
int flag;
#pragma omp end declare target

int main(int count, char **arguments) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
#pragma omp target
    while (!__atomic_load_n(&flag, __ATOMIC_ACQUIRE)) {}
  } else {
    usleep(20000);
#pragma omp target
    __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
  }
  if (count > 1) *(volatile int *)arguments[count] = 0;
  puts("released");
}
