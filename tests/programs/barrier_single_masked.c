// Barriers separate phases; single, masked and scope run on the right threads; flush publishes.
// compile: -fopenmp-version=60
#include "check.h"

struct shared {
  int phase[128], singles[10], masked, message, ready;
};

#pragma omp begin declare target
static void barriers(struct shared *s, int me, int team) {
  for (int round = 1; round <= 4; round++) {
    s->phase[me] = round;
#pragma omp barrier
    CHECK_EQ(s->phase[(me + 37) % team], round);
    CHECK_EQ(s->phase[team - 1 - me], round);
#pragma omp barrier
  }
#pragma omp scope
  s->phase[me] = -1;
  CHECK_EQ(s->phase[team - 1 - me], -1);
}

static void singles(struct shared *s) {
  for (int k = 0; k < 9; k++) {
#pragma omp single nowait
    add(&s->singles[k], 1);
  }
#pragma omp single
  s->singles[9]++;
  for (int k = 0; k < 10; k++) CHECK_EQ(s->singles[k], 1);

  for (int round = 1; round <= 3; round++) {
    char small = 0;
    double wide[5] = {0};
#pragma omp single copyprivate(small, wide)
    small = round, wide[0] = 10 * round, wide[4] = 100 * round;
    CHECK_EQ(small + wide[0] + wide[4], 111 * round);
  }
}

static void masks(struct shared *s, int me, int team) {
#pragma omp masked
  CHECK_EQ(me, 0), add(&s->masked, 1);
#pragma omp master
  CHECK_EQ(me, 0), add(&s->masked, 10);
#pragma omp masked filter(team - 1)
  CHECK_EQ(me, team - 1), add(&s->masked, 100);
#pragma omp masked filter(team)
  add(&s->masked, 1000);
#pragma omp barrier
  CHECK_EQ(s->masked, 111);
}

// The reader is in another warp, so it may spin even where lanes run in lockstep.
static void message_passing(struct shared *s, int me, int team) {
  if (me == team - 1) {
    s->message = 99;
#pragma omp flush
    add(&s->ready, 1);
  }
  if (me == 0 && team > 64) {
    while (!peek(&s->ready)) {}
#pragma omp flush
    CHECK_EQ(s->message, 99);
  }
}

static void exercise(struct shared *s) {
  int me = omp_get_thread_num(), team = omp_get_num_threads();
  barriers(s, me, team);
  singles(s);
  masks(s, me, team);
  message_passing(s, me, team);
}
#pragma omp end declare target

#include "every_context.h"
