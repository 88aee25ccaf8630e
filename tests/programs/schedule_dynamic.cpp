// Dynamic, guided, runtime and auto schedules, for each index type, with and without nowait.
#include "tally.h"
#include <limits.h>

struct shared {
  int hits[MAX_TRIPS], owner[MAX_TRIPS];
};

#pragma omp begin declare target
template <class Index> static void dynamic_loop(shared *s, Index top, int trips, int chunk) {
  static Last last;
  int previous = -1;
#pragma omp for schedule(monotonic : dynamic, chunk) lastprivate(last)
  for (Index i = top; i > top - 2 * trips; i -= 2) {
    int k = (top - i) / 2;
    CHECK(k > previous);
    if (k % chunk) CHECK_EQ(previous, k - 1); // a chunk is never split
    previous = k;
    last.hit(s->hits, k);
  }
  CHECK_TALLY_AND_LAST(s->hits, trips);
}

static void guided_chunks_respect_the_minimum(shared *s, int minimum) {
#pragma omp for schedule(guided, minimum)
  for (int i = 0; i < MAX_TRIPS; i++) s->owner[i] = omp_get_thread_num();
#pragma omp single
  for (int i = 1, start = 0; i < MAX_TRIPS; i++)
    if (s->owner[i] != s->owner[start]) {
      CHECK(i - start >= minimum);
      start = i;
    }
}

static void runtime_loop(shared *s, omp_sched_t kind, int chunk) {
  static Last last;
  omp_set_schedule(kind, chunk);
#pragma omp for schedule(runtime) lastprivate(last)
  for (int i = 0; i < 131; i++) {
    if (kind == omp_sched_static && chunk) CHECK_EQ(omp_get_thread_num(), i / chunk % omp_get_num_threads());
    last.hit(s->hits, i);
  }
  CHECK_TALLY_AND_LAST(s->hits, 131);
}

// With no barrier between them, fast threads are many loops ahead of slow ones.
static void nowait_chain(shared *s) {
  enum { ROUNDS = 7 };
  if (omp_get_thread_num() == 1)
    for (int wait = 0; wait < 200; wait++) peek(s->hits);
  for (int round = 0; round < ROUNDS; round++) {
#pragma omp for schedule(dynamic) nowait
    for (int i = 0; i < 40; i++) add(&s->hits[i], 1);
#pragma omp for schedule(guided) nowait
    for (long i = 0; i < 40; i++) add(&s->hits[i], 1);
#pragma omp for schedule(auto) nowait
    for (unsigned i = 0; i < 40; i++) add(&s->hits[i], 1);
  }
  CHECK_TALLY(s->hits, 40, 3 * ROUNDS);
}

// The inner loop's state must not disturb the outer loop's.
static void loop_inside_a_loop(shared *s) {
#pragma omp for schedule(dynamic, 2)
  for (int i = 0; i < 9; i++)
#pragma omp parallel for schedule(dynamic, 3)
    for (int j = 0; j < 10; j++) add(&s->hits[i * 10 + j], 1);
  CHECK_TALLY(s->hits, 90, 1);
}

static void exercise(shared *s) {
  const int cases[][2] = {{0, 1}, {1, 1}, {101, 1}, {MAX_TRIPS, 7}, {9, INT_MAX}};
  for (auto &c : cases) {
    dynamic_loop<int>(s, INT_MAX, c[0], c[1]);
    dynamic_loop<unsigned>(s, UINT_MAX, c[0], c[1]);
    dynamic_loop<long>(s, LONG_MIN + 1000, c[0], c[1]);
    dynamic_loop<unsigned long>(s, ULONG_MAX, c[0], c[1]);
  }
  guided_chunks_respect_the_minimum(s, 6);
  for (int kind = omp_sched_static; kind <= omp_sched_auto; kind++)
    for (int chunk = 0; chunk <= 3; chunk += 3) runtime_loop(s, (omp_sched_t)kind, chunk);
  nowait_chain(s);
  loop_inside_a_loop(s);
}
#pragma omp end declare target

#include "every_context.h"
