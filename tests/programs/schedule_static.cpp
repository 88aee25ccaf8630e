// Static schedules and sections, for each index type: coverage, ownership and lastprivate.
#include "tally.h"
#include <limits.h>

struct shared {
  int hits[MAX_TRIPS], owner[MAX_TRIPS], last;
  // Members, because clang takes nothing else as shared in an orphaned clause.
  template <class Index> void loops(Index top, int trips, int chunk);
  void other_forms();
};

#pragma omp begin declare target
template <class Index> void shared::loops(Index top, int trips, int chunk) {
  const int me = omp_get_thread_num(), team = omp_get_num_threads();
#pragma omp for schedule(static, chunk) lastprivate(last)
  for (Index i = top; i > top - 3 * trips; i -= 3) {
    last = (top - i) / 3;
    CHECK_EQ(me, last / chunk % team);
    add(&hits[last], 1);
  }
  if (trips) CHECK_EQ(last, trips - 1);
  CHECK_TALLY(hits, trips, 1);

  int previous = -1;
#pragma omp for schedule(static) lastprivate(last)
  for (Index i = top - trips; i < top; i++) {
    int k = i - (top - trips);
    if (previous >= 0) CHECK_EQ(k, previous + 1); // at most one chunk a thread
    previous = k;
    last = -k;
    add(&hits[k], 1);
  }
  if (trips) CHECK_EQ(last, 1 - trips);
  CHECK_TALLY(hits, trips, 1);
}

void shared::other_forms() {
  // Two static loops of one length give each iteration to the same thread.
#pragma omp for schedule(static) nowait
  for (int i = 0; i < MAX_TRIPS; i++) owner[i] = omp_get_thread_num();
#pragma omp for schedule(static) nowait
  for (int i = 0; i < MAX_TRIPS; i++) CHECK_EQ(owner[i], omp_get_thread_num());
#pragma omp for simd schedule(simd : static, 4) nowait
  for (int i = 0; i < 77; i++) add(&hits[i], 1);
#pragma omp for collapse(2) schedule(monotonic : static, 5) nowait
  for (int i = 0; i < 7; i++)
    for (int j = 0; j < 11; j++) add(&hits[i * 11 + j], 1);
#pragma omp for
  for (int i = 0; i < 77; i++) add(&hits[i], 1);
  CHECK_TALLY(hits, 77, 3);

#pragma omp sections lastprivate(last)
  {
    last = add(&hits[0], 1);
#pragma omp section
    last = add(&hits[1], 1);
#pragma omp section
    last = add(&hits[2], 1) + 42;
  }
  CHECK_EQ(last, 42);
  CHECK_TALLY(hits, 3, 1);
}

static void exercise(shared *s) {
  // The largest chunks overflow 32 bits when multiplied by the team size.
  const int cases[][2] = {{0, 1}, {1, 1}, {31, 2}, {101, 1}, {MAX_TRIPS, 7}, {65, 1 << 30}, {9, INT_MAX}};
  for (auto &c : cases) {
    s->loops<int>(INT_MAX, c[0], c[1]);
    s->loops<unsigned>(UINT_MAX, c[0], c[1]);
    s->loops<long>(LONG_MIN + 1000, c[0], c[1]);
    s->loops<unsigned long>(ULONG_MAX, c[0], c[1]);
  }
  s->other_forms();
}
#pragma omp end declare target

#include "every_context.h"
