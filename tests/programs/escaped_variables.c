// Escaped locals of many sizes, in recursion that outgrows team-shared memory, stay apart and can be
// read by other threads.
// env: LIBOMPTARGET_STACK_SIZE=8192
// also: virtual32.runtime virtual64.runtime
#include "check.h"

struct shared {
  int *published[128];
};

#pragma omp begin declare target
static void descend(int depth, int tag) {
  char odd[3];
  long wide[40];
  opaque(odd);
  CHECK((unsigned long)opaque(wide) % sizeof(long) == 0);
  for (int i = 0; i < 40; i++) wide[i] = tag + i;
  odd[0] = odd[2] = depth;
  if (depth) descend(depth - 1, tag + 50);
  int changed = odd[0] != depth || odd[2] != depth;
  for (int i = 0; i < 40; i++) changed += wide[i] != tag + i;
  CHECK_EQ(changed, 0);
}

static void exercise(struct shared *s) {
  int me = omp_get_thread_num(), team = omp_get_num_threads();
  int mine = 1000 * me;
  s->published[me] = &mine;
#pragma omp barrier
  descend(me % 5 + (me == 0 ? 12 : 0), 1000 * me);
  int neighbour = (me + 1) % team;
  CHECK_EQ(*s->published[neighbour], 1000 * neighbour);
#pragma omp barrier
}
#pragma omp end declare target

#include "every_context.h"
