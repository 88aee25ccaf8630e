// The loop constructs and their clauses, where no other program tests them.
// needs: optimisations
// compile: -fopenmp-version=60
#include "cases.h"
#include <initializer_list>

enum { N = 200, SUM = N * (N - 1) / 2 };

#define OMP(...) PRAGMA(omp __VA_ARGS__)
#define SMALL num_teams(3) thread_limit(40)

// The directives run each iteration of the loop once.
#define ONCE_EACH(...)                                                                                                 \
  {                                                                                                                    \
    int hits[N] = {};                                                                                                  \
    __VA_ARGS__ for (int i = 0; i < N; i++) add(&hits[i], 1);                                                          \
    for (int count : hits) CHECK_EQ(count, 1);                                                                         \
  }

#define SUMS(...)                                                                                                      \
  {                                                                                                                    \
    int sum = 5;                                                                                                       \
    __VA_ARGS__ for (int i = 0; i < N; i++) sum += i;                                                                  \
    CHECK_EQ(sum, 5 + SUM);                                                                                            \
  }

#define KEEPS_LAST(...)                                                                                                \
  {                                                                                                                    \
    int last = -1, i = -1;                                                                                             \
    __VA_ARGS__ for (i = 0; i < N; i++) last = i;                                                                      \
    CHECK_EQ(last, N - 1);                                                                                             \
    CHECK_EQ(i, N);                                                                                                    \
  }

CASE(simd) {
  ONCE_EACH(OMP(target simd safelen(8) simdlen(4) nontemporal(hits) order(concurrent) if (simd : N > 1)))
  ONCE_EACH(OMP(target simd thread_limit(40)))
  ONCE_EACH(OMP(target teams distribute simd SMALL))
  ONCE_EACH(OMP(target teams SMALL) OMP(distribute simd))
  ONCE_EACH(OMP(target teams distribute parallel for simd SMALL aligned(hits : 4)))
  ONCE_EACH(OMP(target parallel for simd num_threads(40) if (simd : hits[0] == 0)))
}

CASE(simd_reduction) {
  SUMS(OMP(target simd reduction(+ : sum)))
  SUMS(OMP(target teams distribute simd SMALL reduction(+ : sum)))
  SUMS(OMP(target parallel for simd reduction(+ : sum)))
  SUMS(OMP(target teams distribute parallel for simd SMALL reduction(+ : sum)))
}

CASE(simd_lastprivate) {
  KEEPS_LAST(OMP(target simd map(last, i) lastprivate(last)))
  KEEPS_LAST(OMP(target parallel for simd map(last, i) lastprivate(last)))
  KEEPS_LAST(OMP(target teams distribute simd SMALL map(last, i) lastprivate(last)))
  KEEPS_LAST(OMP(target teams distribute parallel for simd SMALL map(last, i) lastprivate(last)))
}

CASE(loop) {
  ONCE_EACH(OMP(target teams loop SMALL))
  ONCE_EACH(OMP(target teams loop SMALL bind(teams) order(reproducible : concurrent)))
  ONCE_EACH(OMP(target parallel loop num_threads(40)))
  ONCE_EACH(OMP(target teams SMALL) OMP(loop))
  ONCE_EACH(OMP(target) OMP(teams loop SMALL))
  ONCE_EACH(OMP(target parallel num_threads(40)) OMP(loop))
  ONCE_EACH(OMP(target) OMP(parallel loop))
  ONCE_EACH(OMP(target) OMP(loop bind(thread)))
}

CASE(loop_reduction) {
  SUMS(OMP(target teams loop SMALL reduction(+ : sum)))
  SUMS(OMP(target parallel loop reduction(+ : sum)))
  SUMS(OMP(target map(sum)) OMP(teams loop SMALL reduction(+ : sum)))
  SUMS(OMP(target parallel map(sum)) OMP(loop reduction(+ : sum)))
  SUMS(OMP(target map(sum)) OMP(parallel loop reduction(+ : sum)))
  SUMS(OMP(target map(sum)) OMP(loop bind(thread) reduction(+ : sum)))
}

#define ENDS_AT_N(...)                                                                                                 \
  {                                                                                                                    \
    int i = -1;                                                                                                        \
    __VA_ARGS__ for (i = 0; i < N; i++) {}                                                                             \
    CHECK_EQ(i, N);                                                                                                    \
  }

CASE(loop_lastprivate) {
  ENDS_AT_N(OMP(target map(i)) OMP(teams loop SMALL lastprivate(i)))
  ENDS_AT_N(OMP(target teams loop SMALL map(i) lastprivate(i)))
  ENDS_AT_N(OMP(target parallel loop map(i) lastprivate(i)))
  ENDS_AT_N(OMP(target parallel map(i)) OMP(loop lastprivate(i)))
  ENDS_AT_N(OMP(target teams SMALL map(i)) OMP(loop lastprivate(i)))
}

CASE(loop_private) {
  int scratch = 0, out[N];
#pragma omp target teams loop SMALL private(scratch) map(scratch)
  for (int i = 0; i < N; i++) *(int *)opaque(&scratch) = i, out[i] = scratch;
  for (int i = 0; i < N; i++) CHECK_EQ(out[i], i);
  CHECK_EQ(scratch, 0);
}

CASE(loop_in_loop) {
  int hits[10][20] = {}, sums[10];
#pragma omp target teams loop SMALL
  for (int i = 0; i < 10; i++) {
    int sum = 0;
#pragma omp loop reduction(+ : sum)
    for (int j = 0; j < 20; j++) add(&hits[i][j], 1), sum += j;
    sums[i] = sum;
  }
#pragma omp target teams distribute SMALL
  for (int i = 0; i < 10; i++)
#pragma omp parallel
#pragma omp loop bind(parallel)
    for (int j = 0; j < 20; j++) add(&hits[i][j], 1);
#pragma omp target teams loop SMALL
  for (int i = 0; i < 10; i++)
#pragma omp parallel loop
    for (int j = 0; j < 20; j++) add(&hits[i][j], 1);
#pragma omp target
#pragma omp teams loop SMALL
  for (int i = 0; i < 10; i++) {
    int count = 0;
#pragma omp parallel loop
    for (int j = 0; j < 20; j++) add(&hits[i][j], 1), add(&count, 1);
    sums[i] += count;
  }
  for (int i = 0; i < 10; i++)
    for (int j = 0; j < 20; j++) CHECK_EQ(hits[i][j] + sums[i], 4 + 190 + 20);
}

CASE(collapse) {
  int hits[20][20] = {}, i, j;
#pragma omp target teams distribute parallel for SMALL collapse(2)
  for (int i = 0; i < 20; i++)
    for (int j = i; j < 20; j++) add(&hits[i][j], 1);
#pragma omp target teams distribute SMALL collapse(2) map(i, j) lastprivate(i, j)
  for (i = 19; i >= 0; i--)
    for (j = 0; j < 20; j++) add(&hits[i][j], j < i);
  CHECK_EQ(i + j, 19);
  for (auto &row : hits)
    for (int count : row) CHECK_EQ(count, 1);
}

CASE(linear) {
  int step = 3, out[N];
#pragma omp target parallel for linear(step : 2) map(step) num_threads(40)
  for (int i = 0; i < N; i++) out[i] = step, step += 2;
  CHECK_EQ(step, 3 + 2 * N);
  for (int i = 0; i < N; i++) CHECK_EQ(out[i], 3 + 2 * i);
#pragma omp target simd linear(step : 2) map(step)
  for (int i = 0; i < N; i++) step += 2;
  CHECK_EQ(step, 3 + 4 * N);
}

#define CONDITIONALLY(...)                                                                                             \
  for (int top : {150, 17, -5}) {                                                                                      \
    int found = -5;                                                                                                    \
    __VA_ARGS__ for (int i = 0; i < N; i++) if (i <= top) found = i;                                                   \
    CHECK_EQ(found, top);                                                                                              \
  }

CASE(conditional_lastprivate) {
  CONDITIONALLY(OMP(target parallel for map(found) lastprivate(conditional : found)))
  CONDITIONALLY(OMP(target simd map(found) lastprivate(conditional : found)))
  CONDITIONALLY(OMP(target parallel map(found)) OMP(for lastprivate(conditional : found)))
}

CASE(conditional_in_teams) {
  int out[9];
#pragma omp target teams distribute SMALL
  for (int row = 0; row < 9; row++) {
    int found = -1;
#pragma omp parallel for lastprivate(conditional : found)
    for (int i = 0; i < N; i++)
      if (i <= 100 - row) found = i;
    out[row] = found;
  }
  for (int row = 0; row < 9; row++) CHECK_EQ(out[row], 100 - row);
#pragma omp target teams distribute parallel for SMALL
  for (int row = 0; row < 9; row++) {
    _Complex double found = -1;
#pragma omp parallel for lastprivate(conditional : found) schedule(dynamic, 3)
    for (int i = 0; i < N; i++)
      if (i <= 50 - row) found = i;
    out[row] = __real__ found;
  }
  for (int row = 0; row < 9; row++) CHECK_EQ(out[row], 50 - row);
}

CASE(first_and_last) {
  int value = 7;
#pragma omp target parallel map(value) num_threads(40)
#pragma omp for firstprivate(value) lastprivate(value)
  for (int i = 0; i < 40; i++) value += i;
  CHECK_EQ(value, 7 + 39);
}

CASE(simd_scan) {
  int out[N], sum = 0;
#pragma omp target map(sum)
#pragma omp simd reduction(inscan, + : sum)
  for (int i = 0; i < N; i++) {
    sum += i;
#pragma omp scan inclusive(sum)
    out[i] = sum;
  }
  CHECK_EQ(out[10] + sum, 55 + SUM);
}

CASE(transformations) {
  ONCE_EACH(OMP(target teams distribute parallel for SMALL) OMP(tile sizes(7)))
  ONCE_EACH(OMP(target parallel for) OMP(unroll partial(3)))
  ONCE_EACH(OMP(target) OMP(unroll full))
  ONCE_EACH(OMP(target parallel for) OMP(reverse))
  ONCE_EACH(OMP(target parallel for) OMP(stripe sizes(7)))
  int order[6], next = 0;
#pragma omp target map(next)
  {
#pragma omp interchange permutation(2, 1)
    for (int i = 0; i < 2; i++)
      for (int j = 0; j < 2; j++) order[next++] = 2 * i + j;
#pragma omp fuse
    {
      for (int i = 0; i < 1; i++) order[next++] = 4;
      for (int j = 0; j < 1; j++) order[next++] = 5;
    }
  }
  CHECK(order[1] == 2 && order[2] == 1 && order[5] == 5);
}

CASE(ranges) {
  int cells[N] = {};
#pragma omp target teams distribute parallel for SMALL
  for (int &cell : cells) cell++;
#pragma omp target teams distribute parallel for SMALL
  for (int *cell = cells; cell != cells + N; cell++) ++*cell;
  for (int cell : cells) CHECK_EQ(cell, 2);
}
