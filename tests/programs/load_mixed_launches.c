// 10,000 launches of mixed kernels give no wrong result and leak none of the heap.
#include "check.h"

#pragma omp begin declare target
static int escaping(int value) {
  int local[200];
  local[value % 200] = value;
  return ((int *)opaque(local))[value % 200];
}
#pragma omp end declare target

// Fills the heap with large blocks and empties it again.
static int free_megabytes(void) {
  int count = 0;
#pragma omp target map(count)
  {
    void **list = NULL, **block;
    while ((block = omp_alloc(1000000, omp_default_mem_alloc))) *block = list, list = block, count++;
    while ((block = list)) list = *block, omp_free(block, omp_default_mem_alloc);
  }
  return count;
}

static long launch(int kind, int teams, int threads, int n) {
  long sum = 0;
  if (kind == 0) {
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads) reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += i;
  } else if (kind == 1) {
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads) reduction(+ : sum) schedule(dynamic, 3)
    for (int i = 0; i < n; i++) sum += escaping(i);
  } else if (kind == 2) {
#pragma omp target teams distribute num_teams(teams) thread_limit(threads) reduction(+ : sum)
    for (int row = 0; row < n; row += 100) {
      long part = escaping(0);
#pragma omp parallel for reduction(+ : part)
      for (int i = row; i < row + 100; i++) part += i;
      sum += part;
    }
  } else {
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads) reduction(+ : sum)
    for (int i = 0; i < n; i++) {
      int *cell = omp_alloc(4 + i % 300, omp_default_mem_alloc);
#pragma omp parallel num_threads(2)
      {
        omp_set_num_threads(1);
#pragma omp task
        *cell = i;
      }
      sum += *cell;
      omp_free(cell, omp_default_mem_alloc);
    }
  }
  return sum;
}

int main(void) {
  const int before = free_megabytes();
  CHECK(before > 100);
  for (int i = 0; i < load(40, 10000); i++) {
    int n = 100 * (1 + i % load(5, 97));
    CHECK_EQ(launch(i % 4, 1 + i * 7 % load(6, 300), 1 + i * 13 % 256, n), (long)n * (n - 1) / 2);
  }
  CHECK_EQ(free_megabytes(), before);

  // Each borrows one of the runtime's 128 boards for its teams' results.
  for (int i = 0; i < 140; i++) {
    int teams = 0;
#pragma omp target teams num_teams(17) thread_limit(1) reduction(+ : teams)
    teams++;
    CHECK_EQ(teams, 17);
  }
  return report();
}
