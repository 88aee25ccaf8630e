// The second file of split_kernels.c: functions that use OpenMP, and kernels that call them too.
#include <omp.h>

#pragma omp begin declare target
int sum_below(int n) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += i;
  return sum;
}

__attribute__((noinline)) int thread_seen(void) { return omp_get_thread_num(); }
int threads_seen(void) { return omp_get_num_threads(); }
int level_seen(void) { return omp_get_level(); }

int nested_level(int callback(void)) {
  int level;
#pragma omp parallel
  level = callback();
  return level;
}

void count_once(int *hits, int n) {
#pragma omp for
  for (int i = 0; i < n; i++) hits[i]++;
}
#pragma omp end declare target

int generic_kernel(int n) {
  int sum = 0;
#pragma omp target map(sum)
  sum = sum_below(n);
  return sum;
}

// It never leaves this file.
int spmd_kernel(void) {
  int sum = 0;
#pragma omp target parallel num_threads(64) reduction(+ : sum)
  sum += thread_seen();
  return sum;
}
