// Two files share one heap, one set of ICVs, one lock per critical name, and each other's regions.
// with: parts/split_state_lib.c
// needs: lto
#include "check.h"

#pragma omp begin declare target
void *lib_allocate(int bytes);
int lib_max_threads(void);
void lib_increment(volatile int *counter);
void lib_dynamic_loop(int *hits, int n);
int lib_parallel_sum(int n);

static void from_every_thread(int *hits, volatile int *counter) {
  int *ours = omp_alloc(sizeof(int), omp_default_mem_alloc), *theirs = lib_allocate(sizeof(int));
  *ours = 1, *theirs = 2;
  lib_increment(counter);
#pragma omp critical(counter)
  *counter = *counter + 1;
  lib_dynamic_loop(hits, 100);
  CHECK_EQ(*counter, 2 * omp_get_num_threads());
  CHECK_EQ(lib_parallel_sum(10), 20);
  CHECK_EQ(*ours + *theirs, 3);
  omp_free(theirs, omp_default_mem_alloc);
  omp_free(ours, omp_default_mem_alloc);
}
#pragma omp end declare target

int main(void) {
  int hits[100] = {0}, counters[2] = {0};
#pragma omp target parallel num_threads(70) map(hits, counters)
  from_every_thread(hits, &counters[0]);
#pragma omp target map(hits, counters)
  {
    omp_set_num_threads(37);
    CHECK_EQ(lib_max_threads(), 37);
    CHECK_EQ(lib_parallel_sum(100), 100);
#pragma omp parallel
    from_every_thread(hits, &counters[1]);
  }
  for (int i = 0; i < 100; i++) CHECK_EQ(hits[i], 2);
  CHECK_EQ(counters[1], 2 * 37);
  return report();
}
