// What one thread writes, another sees after a barrier, a lock or an acquire, although clang marks the
// address `noalias`: for each mapped variable under -g, and for a `restrict` pointer in any build.
// compile: -g
// needs: locks-across-teams
#include "check.h"

enum { THREADS = 64, TRIPS = 256, SUM = TRIPS * (TRIPS - 1) / 2 };

static void mapped(void) {
  int count = 0, cells[2] = {0};
  struct {
    long total;
  } record = {0};
#pragma omp target parallel for num_threads(32) map(count, cells, record)
  for (int i = 0; i < TRIPS; i++) {
#pragma omp critical
    count += i, cells[1] += i, record.total += i;
  }
  CHECK_EQ(count + cells[1] + record.total, 3 * SUM);

  count = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(32) map(count)
  for (int i = 0; i < TRIPS; i++) {
#pragma omp critical
    count += i;
  }
  CHECK_EQ(count, SUM);

  count = 0;
#pragma omp target parallel for num_threads(32) ordered schedule(static, 1) map(count)
  for (int i = 0; i < TRIPS; i++) {
#pragma omp ordered
    count += i;
  }
  CHECK_EQ(count, SUM);

  count = 0;
#pragma omp target parallel num_threads(THREADS) map(count)
  for (int turn = 0; turn < omp_get_num_threads(); turn++) {
    if (turn == omp_get_thread_num()) count++;
#pragma omp barrier
    CHECK_EQ(count, turn + 1);
#pragma omp barrier
  }
}

#pragma omp begin declare target
// Each thread's cell is written by its neighbour between the thread's two reads of it.
#define PASS_ON(cells)                                                                                                 \
  {                                                                                                                    \
    int me = omp_get_thread_num(), threads = omp_get_num_threads(), before = cells[me];                                \
    PRAGMA(omp barrier) if (me == 0) for (int i = 1; i < threads; i++) cells[i] += 1;                                  \
    PRAGMA(omp barrier) if (me != 0) CHECK_EQ(cells[me], before + 1);                                                  \
  }

static void in_a_function(int *restrict cells) PASS_ON(cells)
#pragma omp end declare target

static void restricted(int *restrict cells) {
#pragma omp target parallel num_threads(THREADS) map(cells[0 : THREADS])
  PASS_ON(cells)

#pragma omp target parallel num_threads(THREADS) map(cells[0 : THREADS])
  in_a_function(cells);

  cells[0] = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(32) map(cells[0 : THREADS])
  for (int i = 0; i < TRIPS; i++) {
#pragma omp critical
    cells[0] += i;
  }
  CHECK_EQ(cells[0], SUM);

  // openmp-opt makes this kernel SPMD, and barriers take the place of the region's ends.
#pragma omp target thread_limit(THREADS) map(cells[0 : THREADS])
  {
    cells[1] = 5;
#pragma omp parallel
    if (omp_get_thread_num() == omp_get_num_threads() - 1) cells[1] += 1;
    cells[2] = cells[1];
  }
  CHECK_EQ(cells[2], 6);
}

int main(void) {
  static int cells[THREADS];
  mapped();
  restricted(cells);
  return report();
}
