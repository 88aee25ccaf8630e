// After a barrier every thread reads what one thread stored in a shared variable, although the variable
// has no other value and the stored expression is different on each thread.
#include "check.h"

enum { THREADS = 40 };

#define BROADCAST_IN(variable)                                                                                         \
  PRAGMA(omp parallel num_threads(THREADS)) {                                                                          \
    int me = omp_get_thread_num(), mine = in[me];                                                                      \
    if (me == 5) variable = mine;                                                                                      \
    PRAGMA(omp barrier) out[me] = variable + mine;                                                                     \
  }

#define IN_KERNEL(clauses, ...)                                                                                        \
  PRAGMA(omp target teams num_teams(1) thread_limit(128) clauses  ) { __VA_ARGS__ }                                  \
  CHECK_EQ(out[9], in[5] + in[9]);                                                                                     \
  out[9] = 0;

int main(void) {
  int in[THREADS], out[THREADS], outer;
  for (int i = 0; i < THREADS; i++) in[i] = 7 * i;
  IN_KERNEL(private(outer), BROADCAST_IN(outer))
  IN_KERNEL(, int local; BROADCAST_IN(local))
  IN_KERNEL(, struct { int set, unset; } pair; pair.set = 1; BROADCAST_IN(pair.unset))
  IN_KERNEL(, int tile[3]; PRAGMA(omp allocate(tile) allocator(omp_pteam_mem_alloc)) BROADCAST_IN(tile[1]))
  IN_KERNEL(, int *block = malloc(sizeof(int)); BROADCAST_IN(*block) free(block);)
  return report();
}
