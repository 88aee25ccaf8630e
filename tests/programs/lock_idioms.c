// Every usual way to hold a lock works when a whole warp wants it, also where lanes run in lockstep.
// with: parts/lock_idioms_lib.c
// also: virtual64.runtime
// stops assert: entries < 5
#undef NDEBUG
#include "check.h"
#include <assert.h>

enum { THREADS = 70, LOCKS = 3 };

struct shared {
  omp_lock_t lock[LOCKS], own[THREADS];
  int inside, entries, arrived, must_fail;
};

#pragma omp begin declare target
void enter(omp_lock_t *), leave(omp_lock_t *);

// Needs lock 0. The atomics give other threads a turn while this one is inside.
static void visit(struct shared *s) {
  int entries = s->entries;
  assert(!s->must_fail || entries < 5);
  CHECK_EQ(add(&s->inside, 1), 0);
  add(&s->inside, -1);
  s->entries = entries + 1;
}

static void through_another_file(struct shared *s, int me) {
  enter(s->lock);
  visit(s);
  leave(s->lock);
}

static void through_pointers(struct shared *s, int me) {
  void (*volatile in)(omp_lock_t *) = enter, (*volatile out)(omp_lock_t *) = leave;
  in(s->lock);
  visit(s);
  out(s->lock);
}

static void spinning_on_test(struct shared *s, int me) {
  while (!omp_test_lock(s->lock)) {}
  visit(s);
  omp_unset_lock(s->lock);
}

__attribute__((noinline)) static int try_two(struct shared *s) {
  if (!omp_test_lock(&s->lock[1])) return 0;
  if (omp_test_lock(&s->lock[0])) return 1;
  omp_unset_lock(&s->lock[1]);
  return 0;
}

static void backing_off(struct shared *s, int me) {
  while (!try_two(s)) {}
  visit(s);
  omp_unset_lock(&s->lock[1]);
  omp_unset_lock(&s->lock[0]);
}

// The lanes must be back together for the barrier, which no lane reaches with the lock.
static void under_a_condition(struct shared *s, int me) {
  for (int round = 0; round < 2; round++) {
    volatile int mine = me % 2 == round;
    if (mine) omp_set_lock(s->lock);
    if (mine) visit(s);
    add(&s->arrived, 1);
    if (mine) omp_unset_lock(s->lock);
#pragma omp barrier
    CHECK(peek(&s->arrived) >= (round + 1) * omp_get_num_threads());
  }
}

static void with_several_ways_out(struct shared *s, int me) {
  int round = 0, sum = 0;
  for (;; round++) {
    omp_set_lock(s->lock);
    sum += round;
    if (round == me % 3) break;
    if (round == 0) {
      omp_unset_lock(s->lock);
      continue;
    }
    sum += 10;
    omp_unset_lock(s->lock);
  }
  visit(s);
  omp_unset_lock(s->lock);
  CHECK_EQ(sum, me % 3 == 2 ? 13 : me % 3);
}

static void hand_over_hand(struct shared *s, int me) {
  int at = me % LOCKS;
  omp_set_lock(&s->lock[at]);
  for (; at > 0; at--) {
    omp_set_lock(&s->lock[at - 1]);
    omp_unset_lock(&s->lock[at]);
  }
  visit(s);
  omp_unset_lock(s->lock);
}

static void all_at_once(struct shared *s, int me) {
  for (int k = 0; k <= me % LOCKS; k++) omp_set_lock(&s->lock[k]);
  visit(s);
  for (int k = me % LOCKS; k >= 0; k--) omp_unset_lock(&s->lock[k]);
}

__attribute__((noinline)) static void meet(struct shared *s) {
  add(&s->arrived, 1);
#pragma omp barrier
  CHECK_EQ(peek(&s->arrived), omp_get_num_threads());
}

static void own_lock_across_a_barrier(struct shared *s, int me) {
  omp_set_lock(&s->own[me]);
  meet(s);
  through_another_file(s, me);
  omp_unset_lock(&s->own[me]);
}
#pragma omp end declare target

#define RUN(idiom)                                                                                 \
  s.entries = s.arrived = 0;                                                                       \
  PRAGMA(omp target parallel num_threads(THREADS) map(s, threads)) {                               \
    if (omp_get_thread_num() == 0) threads = omp_get_num_threads();                                \
    idiom(&s, omp_get_thread_num());                                                               \
  }                                                                                                \
  CHECK_EQ(s.entries, threads);                                                                    \
  stop_on_failure(#idiom, threads)

int main(int argc, char **argv) {
  struct shared s = {.must_fail = argc > 1};
  int threads = 0;
#pragma omp target map(s)
  {
    for (int k = 0; k < LOCKS; k++) omp_init_lock(&s.lock[k]);
    for (int k = 0; k < THREADS; k++) omp_init_lock(&s.own[k]);
  }
  RUN(through_another_file);
  RUN(through_pointers);
  RUN(spinning_on_test);
  RUN(backing_off);
  RUN(under_a_condition);
  RUN(with_several_ways_out);
  RUN(hand_over_hand);
  RUN(all_at_once);
  RUN(own_lock_across_a_barrier);
  CHECK(threads > 32);
  return report();
}
