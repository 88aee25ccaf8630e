// openmp-opt would have every thread run these kernels' serial code. Each call must act once.
// also: cc.O2
#include "check.h"

enum { TEAMS = 3, THREADS = 40 };

#define KERNEL(before, after)                                                                                          \
  PRAGMA(omp target teams distribute num_teams(TEAMS) thread_limit(128) map(ran, got, lock, nest))                     \
  for (int team = 0; team < TEAMS; team++) {                                                                           \
    before;                                                                                                            \
    PRAGMA(omp parallel num_threads(THREADS))                                                                          \
    add(&ran, 1);                                                                                                      \
    after;                                                                                                             \
  }                                                                                                                    \
  CHECK_EQ(ran, TEAMS * THREADS), ran = 0;                                                                             \
  for (int team = 0; team < TEAMS; team++) CHECK_EQ(got[team], 7), got[team] = 0;                                      \
  stop_on_failure(#before, 0)

// Every thread reads the counter, and only one of them writes it.
static void read_before_write(void) {
  int counter = 5, sum = 0;
#pragma omp target map(counter, sum) thread_limit(128)
  {
    int rounds = counter++;
    for (int round = 0; round < rounds; round++) {
#pragma omp parallel num_threads(THREADS)
      add(&sum, 1);
    }
  }
  CHECK_EQ(counter, 6), CHECK_EQ(sum, 5 * THREADS);
}

// A slow thread must not repeat the zeroing or the copies after thread 0 has gone on.
static void copies(int seed) {
  struct row { long cells[40]; } a = {{1}}, b = {{2}};
  int sum = 0;
#pragma omp target map(a, b, sum) thread_limit(128)
  {
    long table[17] = {0};
    for (int i = 0; i < 17; i++) table[i] = seed;
    struct row old = a;
    a = b, b = old;
#pragma omp parallel num_threads(THREADS)
    add(&sum, table[omp_get_thread_num() % 17]);
  }
  CHECK_EQ(sum, seed * THREADS), CHECK_EQ(a.cells[0], 2), CHECK_EQ(b.cells[0], 1);
}

// These kernels' only parallel regions lie behind calls of the runtime.
static void regions_in_tasks(void) {
  int ran = 0;
#pragma omp target map(ran) thread_limit(128)
#pragma omp task depend(inout : ran) shared(ran)
#pragma omp parallel num_threads(THREADS)
  add(&ran, 1);
  CHECK_EQ(ran, THREADS);
#pragma omp target map(ran) thread_limit(128)
#pragma omp taskloop shared(ran)
  for (int i = 0; i < 3; i++) {
#pragma omp parallel num_threads(THREADS)
    add(&ran, 1);
  }
  CHECK_EQ(ran, 4 * THREADS);
}

int main(void) {
  read_before_write();
  copies(load(7, 7));
  regions_in_tasks();
  int ran = 0, got[TEAMS] = {0};
  omp_lock_t lock;
  omp_nest_lock_t nest;
#pragma omp target map(from : lock, nest)
  omp_init_lock(&lock), omp_init_nest_lock(&nest);

  KERNEL(int *cell = malloc(4); *cell = 7, got[team] = *cell; free(cell));
  KERNEL(int *cell = omp_calloc(1, 4, omp_default_mem_alloc); *cell += 7, got[team] = *cell; omp_free(cell, omp_default_mem_alloc));
  KERNEL(omp_set_lock(&lock), got[team] += 7; omp_unset_lock(&lock));
  KERNEL(while (!omp_test_lock(&lock)) {}, got[team] += 7; omp_unset_lock(&lock));
  KERNEL(omp_set_nest_lock(&nest); got[team] = 5 + omp_test_nest_lock(&nest), omp_unset_nest_lock(&nest); omp_unset_nest_lock(&nest));
  KERNEL(omp_set_default_allocator(omp_pteam_mem_alloc), got[team] = omp_get_default_allocator());
  KERNEL(omp_set_num_threads(7), got[team] = omp_get_max_threads());
  KERNEL(omp_set_default_device(7), got[team] = omp_get_default_device());
  return report();
}
