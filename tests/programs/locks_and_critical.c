// Simple and nestable locks, with and without hints, and named critical regions exclude each other.
#include "check.h"

struct guarded {
  int inside, entries;
};
struct shared {
  omp_lock_t lock[2];
  omp_nest_lock_t nest[2];
  struct guarded by_lock[2], by_nest[2], by_name[3];
  int winners;
};

#pragma omp begin declare target
// The atomics give other threads a turn while this one is inside.
static void visit(struct guarded *g) {
  int entries = g->entries;
  CHECK_EQ(add(&g->inside, 1), 0);
  add(&g->inside, -1);
  g->entries = entries + 1;
}

static void contend(struct shared *s, int k) {
  omp_set_lock(&s->lock[k]);
  visit(&s->by_lock[k]);
  omp_unset_lock(&s->lock[k]);

  omp_set_nest_lock(&s->nest[k]);
  omp_set_nest_lock(&s->nest[k]);
  CHECK_EQ(omp_test_nest_lock(&s->nest[k]), 3);
  omp_unset_nest_lock(&s->nest[k]);
  omp_unset_nest_lock(&s->nest[k]);
  visit(&s->by_nest[k]);
  omp_unset_nest_lock(&s->nest[k]);
}

static void test_has_one_winner(struct shared *s) {
  int simple = omp_test_lock(&s->lock[0]), nested = omp_test_nest_lock(&s->nest[0]);
  add(&s->winners, (simple != 0) + 1000 * nested);
#pragma omp barrier
  CHECK_EQ(s->winners, 1001);
  if (simple) omp_unset_lock(&s->lock[0]);
  if (nested) omp_unset_nest_lock(&s->nest[0]);
}

static void criticals(struct shared *s) {
#pragma omp critical
  visit(&s->by_name[0]);
#pragma omp critical(outer) hint(omp_sync_hint_contended)
  {
    visit(&s->by_name[1]);
#pragma omp critical(inner)
    visit(&s->by_name[2]);
  }
}

static void exercise(struct shared *s) {
  int me = omp_get_thread_num(), team = omp_get_num_threads();
#pragma omp single
  {
    __builtin_memset(s->lock, 0xa5, sizeof s->lock);
    __builtin_memset(s->nest, 0xa5, sizeof s->nest);
    omp_init_lock(&s->lock[0]);
    omp_init_lock_with_hint(&s->lock[1], omp_sync_hint_contended);
    omp_init_nest_lock(&s->nest[0]);
    omp_init_nest_lock_with_hint(&s->nest[1], omp_sync_hint_speculative);
  }
  // Neighbouring lanes want different locks at the same call.
  contend(s, me % 2);
  contend(s, 1 - me % 2);
  criticals(s);
#pragma omp barrier
  for (int k = 0; k < 2; k++) CHECK_EQ(s->by_lock[k].entries, team), CHECK_EQ(s->by_nest[k].entries, team);
  for (int k = 0; k < 3; k++) CHECK_EQ(s->by_name[k].entries, team);
  test_has_one_winner(s);
#pragma omp barrier
#pragma omp single
  for (int k = 0; k < 2; k++) omp_destroy_lock(&s->lock[k]), omp_destroy_nest_lock(&s->nest[k]);
}
#pragma omp end declare target

#include "every_context.h"
