#include <omp.h>

#pragma omp begin declare target
extern "C" int count_in_tasks(int n) {
  int count = 0;
  for (int i = 0; i < n; i++) {
#pragma omp task shared(count)
#pragma omp atomic
    count++;
  }
#pragma omp taskwait
  return count;
}
#pragma omp end declare target

extern "C" int count_under_lock(int n) {
  int count = 0;
#pragma omp target parallel for schedule(dynamic) num_threads(70) map(count)
  for (int i = 0; i < n; i++) {
#pragma omp critical
    count++;
  }
  return count;
}
