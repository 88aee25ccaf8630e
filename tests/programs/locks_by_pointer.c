// The lock routines work when they are called through pointers, in variables and in tables.
// needs: command
#include "check.h"

enum { THREADS = 70, ROUNDS = 3 };

#pragma omp begin declare target
struct routines {
  void (*set)(omp_nest_lock_t *), (*unset)(omp_nest_lock_t *);
};
#pragma omp end declare target

int main(void) {
  int plain = 0, tested = 0, nested = 0;
  omp_lock_t lock;
  omp_nest_lock_t nest;
#pragma omp target map(plain, tested, nested) map(alloc : lock, nest)
  {
    void (*volatile set)(omp_lock_t *) = omp_set_lock, (*volatile unset)(omp_lock_t *) = omp_unset_lock;
    int (*volatile test)(omp_lock_t *) = omp_test_lock;
    static const struct routines table = {omp_set_nest_lock, omp_unset_nest_lock};
    const struct routines *routines = opaque((void *)&table);
    CHECK(set == omp_set_lock);
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest);
#pragma omp parallel for num_threads(THREADS)
    for (int i = 0; i < THREADS * ROUNDS; i++) {
      set(&lock), plain++, unset(&lock);
      omp_set_lock(&lock), plain++, unset(&lock);
      while (!test(&lock)) continue;
      tested++, omp_unset_lock(&lock);
      routines->set(&nest), routines->set(&nest), routines->unset(&nest), nested++, routines->unset(&nest);
    }
  }
  CHECK_EQ(plain, 2 * THREADS * ROUNDS);
  CHECK_EQ(tested, THREADS * ROUNDS);
  CHECK_EQ(nested, THREADS * ROUNDS);
  return report();
}
