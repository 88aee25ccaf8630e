// Static schedules and sections, for each index type: coverage, ownership and lastprivate.
#include "tally.h"
#include <limits.h>

struct shared {
  int hits[MAX_TRIPS], owner[MAX_TRIPS];
};

#pragma omp begin declare target
template <class Index> static void loops(shared *s, Index top, int trips, int chunk) {
  static Last last;
  const int me = omp_get_thread_num(), team = omp_get_num_threads();
#pragma omp for schedule(static, chunk) lastprivate(last)
  for (Index i = top; i > top - 3 * trips; i -= 3) {
    int k = (top - i) / 3;
    CHECK_EQ(me, k / chunk % team);
    last.hit(s->hits, k);
  }
  CHECK_TALLY_AND_LAST(s->hits, trips);

  int previous = -1;
#pragma omp for schedule(static) lastprivate(last)
  for (Index i = top - trips; i < top; i++) {
    int k = i - (top - trips);
    if (previous >= 0) CHECK_EQ(k, previous + 1); // at most one chunk a thread
    previous = k;
    last.hit(s->hits, k);
  }
  CHECK_TALLY_AND_LAST(s->hits, trips);
}

static void other_forms(shared *s) {
  static Last last;
  // Two static loops of one length give each iteration to the same thread.
#pragma omp for schedule(static) nowait
  for (int i = 0; i < MAX_TRIPS; i++) s->owner[i] = omp_get_thread_num();
#pragma omp for schedule(static) nowait
  for (int i = 0; i < MAX_TRIPS; i++) CHECK_EQ(s->owner[i], omp_get_thread_num());
#pragma omp for simd schedule(simd : static, 4) nowait
  for (int i = 0; i < 77; i++) add(&s->hits[i], 1);
#pragma omp for collapse(2) schedule(monotonic : static, 5) nowait
  for (int i = 0; i < 7; i++)
    for (int j = 0; j < 11; j++) add(&s->hits[i * 11 + j], 1);
#pragma omp for
  for (long i = 0; i < 77; i++) add(&s->hits[i], 1);
  CHECK_TALLY(s->hits, 77, 3);

#pragma omp sections lastprivate(last)
  {
    last.hit(s->hits, 0);
#pragma omp section
    last.hit(s->hits, 1);
#pragma omp section
    last.hit(s->hits, 2);
  }
  CHECK_TALLY_AND_LAST(s->hits, 3);
}

static void exercise(shared *s) {
  // The largest chunks overflow 32 bits when multiplied by the team size.
  const int cases[][2] = {{0, 1}, {1, 1}, {31, 2}, {101, 1}, {MAX_TRIPS, 7}, {65, 1 << 30}, {9, INT_MAX}};
  for (auto &c : cases) {
    loops<int>(s, INT_MAX, c[0], c[1]);
    loops<unsigned>(s, UINT_MAX, c[0], c[1]);
    loops<long>(s, LONG_MIN + 1000, c[0], c[1]);
    loops<unsigned long>(s, ULONG_MAX, c[0], c[1]);
  }
  other_forms(s);
}
#pragma omp end declare target

#include "every_context.h"
