// The other half of split_state.c.
#include <omp.h>

#pragma omp begin declare target
void *lib_allocate(int bytes) { return omp_alloc(bytes, omp_default_mem_alloc); }

int lib_max_threads(void) { return omp_get_max_threads(); }

void lib_increment(volatile int *counter) {
#pragma omp critical(counter)
  *counter = *counter + 1;
}

void lib_dynamic_loop(int *hits, int n) {
#pragma omp for schedule(dynamic, 2)
  for (int i = 0; i < n; i++) hits[i]++;
}

int lib_parallel_sum(int n) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += omp_get_level();
  return sum;
}
#pragma omp end declare target
