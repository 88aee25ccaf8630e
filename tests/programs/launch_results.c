// From a region's second launch on, a reduction's variable stays in pinned memory, and a variable
// that the kernel never touches is not copied. Neither may happen where a program could tell.
// env: DEVICERTL_LAUNCH=fast
// only: nvidia
#include "check.h"

enum { N = 100, ROUNDS = 4 };
#define LOOP target teams distribute parallel for num_teams(3) thread_limit(32)

static void add_to(long *sum, long *beside) {
  PRAGMA(omp LOOP reduction(+ : sum[0 : 1]) map(beside[0 : 1]))
  for (int i = 0; i < N; i++) sum[0] += i;
}

static long shared_sum;
static void add_to_shared(void) {
  PRAGMA(omp LOOP reduction(+ : shared_sum))
  for (int i = 0; i < N; i++) shared_sum += i;
}

static void reduce_several(int round) {
  double sum = round;
  char most = 0;
  short least = 1000;
  int unused[50] = {7};
  PRAGMA(omp LOOP reduction(+ : sum) reduction(max : most) reduction(min : least) map(unused))
  for (int i = 0; i < N; i++) {
    int own[2] = {i, round};
    if (0) own[0] = unused[0];
    sum += own[0];
    most = i > most ? i : most;
    least = i + own[1] < least ? i + own[1] : least;
  }
  CHECK_EQ(sum, 4950 + round);
  CHECK_EQ(most, N - 1);
  CHECK_EQ(least, round);
  CHECK_EQ(unused[0], 7);
}

// The kernel reaches the array only through the pointer, which the array's map makes valid.
static void reach_through_an_alias(void) {
  int array[4] = {1, 2, 3, 4}, *alias = &array[2];
#pragma omp target map(array)
  {
    (void)array;
    *alias += 10;
  }
  CHECK_EQ(array[2], 13);
}

int main(void) {
  for (int round = 0; round < ROUNDS; round++) {
    reduce_several(round);
    reach_through_an_alias();
    long pair[2] = {round, 5};
    add_to(&pair[0], &pair[1]);
    CHECK_EQ(pair[0], 4950 + round);
    CHECK_EQ(pair[1], 5);
  }

  for (int round = 0; round < ROUNDS; round++) add_to_shared();
  CHECK_EQ(shared_sum, ROUNDS * 4950);
  // While the variable is present, the device's copy gets the result.
#pragma omp target data map(shared_sum)
  {
    add_to_shared();
    CHECK_EQ(shared_sum, ROUNDS * 4950);
  }
  CHECK_EQ(shared_sum, (ROUNDS + 1) * 4950);

  long sums[ROUNDS] = {0};
  for (int round = 0; round < ROUNDS; round++) {
    long *sum = &sums[round];
    PRAGMA(omp LOOP reduction(+ : sum[0 : 1]) nowait)
    for (int i = 0; i < N; i++) sum[0] += round;
  }
#pragma omp taskwait
  for (int round = 0; round < ROUNDS; round++) CHECK_EQ(sums[round], N * round);
  return report();
}
