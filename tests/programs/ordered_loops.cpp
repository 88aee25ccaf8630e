// ordered regions under every schedule and index type, and doacross loops in one and two dimensions.
#include "check.h"

enum { N = 45, SIDE = 9 };
struct shared {
  int next[8], grid[SIDE][SIDE], chain[N];
};

#pragma omp begin declare target
// Every third iteration skips its ordered region, and no barrier separates the loops.
#define ORDERED_LOOP(counter, Index, ...)                                                                              \
  PRAGMA(omp for ordered schedule(__VA_ARGS__) nowait)                                                                 \
  for (Index i = 0; i < N; i++)                                                                                        \
    if (i % 3 != 2) {                                                                                                  \
      PRAGMA(omp ordered)                                                                                              \
      CHECK_EQ(s->next[counter]++, i - i / 3);                                                                         \
    }

static void wavefront(shared *s) {
#pragma omp for ordered(2) schedule(static, 1)
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
      s->grid[i][j] = i && j ? s->grid[i - 1][j] + s->grid[i][j - 1] : 1;
#pragma omp ordered depend(source)
    }
  CHECK_EQ(s->grid[SIDE - 1][SIDE - 1], 12870); // 16 choose 8
}

static void descending_chain(shared *s) {
#pragma omp for ordered(1) schedule(dynamic, 2)
  for (long i = N - 1; i >= 0; i -= 2) {
#pragma omp ordered depend(sink : i + 4)
    s->chain[i] = 1 + (i + 4 < N ? s->chain[i + 4] : 0);
#pragma omp ordered depend(source)
  }
  CHECK_EQ(s->chain[0], (N + 3) / 4);
}

static void exercise(shared *s) {
  ORDERED_LOOP(0, int, static)
  ORDERED_LOOP(1, unsigned, static, 2)
  ORDERED_LOOP(2, long, dynamic)
  ORDERED_LOOP(3, unsigned long, guided, 2)
  ORDERED_LOOP(4, int, runtime)
  ORDERED_LOOP(5, int, auto)
#pragma omp barrier
  for (int k = 0; k < 6; k++) CHECK_EQ(s->next[k], N - N / 3);
  wavefront(s);
  descending_chain(s);
}
#pragma omp end declare target

#include "every_context.h"
