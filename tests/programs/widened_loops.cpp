// The loops that devicertl's pass rewrites behave as they do without it.
#include "check.h"
#include <climits>
#include <vector>

static void check_each_once(std::vector<int> &hits, const char *stage) {
  for (int &count : hits) CHECK_EQ(count, 1), count = 0;
  stop_on_failure(stage, hits.size());
}

#define COMBINED(...)                                                          \
  {                                                                            \
    long sum = 5;                                                              \
    PRAGMA(omp target teams distribute parallel for __VA_ARGS__ map(hits[ : n]) reduction(+ : sum)) \
    for (Index i = 0; i < n; i++) hits[i]++, sum += i;                         \
    CHECK_EQ(sum, 5 + (long)n * (n - 1) / 2);                                  \
    check_each_once(all, #__VA_ARGS__);                                        \
  }

template <class Index> static void combined(Index n, int threads, bool parallel) {
  std::vector<int> all(n);
  int *hits = all.data();
  COMBINED()
  COMBINED(num_teams(3) thread_limit(70) num_threads(threads) if(parallel : parallel))
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(threads) map(hits[ : n])
  for (Index i = 0; i < n; i++) hits[i]++;
  check_each_once(all, "no reduction");
}

static void last_iteration(int n) {
  int i = -1;
  std::vector<int> all(n);
  int *hits = all.data();
#pragma omp target teams distribute parallel for simd num_teams(3) thread_limit(33) lastprivate(i) map(i, hits[ : n])
  for (i = 0; i < n; i++) hits[i]++;
  CHECK_EQ(i, n);
  check_each_once(all, "lastprivate");
}

// A chunk that the user asked for is kept: its teams, and a fresh private copy for each.
static void named_chunk() {
  int fresh = 0, teams[200], uses[200];
#pragma omp target teams distribute parallel for num_teams(3) dist_schedule(static, 10) num_threads(1) firstprivate(fresh) map(from : teams, uses)
  for (int i = 0; i < 200; i++) teams[i] = omp_get_team_num(), uses[i] = fresh++;
  for (int i = 0; i < 200; i++) CHECK_EQ(teams[i], i / 10 % 3), CHECK_EQ(uses[i], i % 10);
  stop_on_failure("dist_schedule", 10);
}

template <class Index> static void rows(int count, Index columns) {
  std::vector<long> all(count);
  long *sums = all.data();
#pragma omp target teams distribute map(from : sums[ : count])
  for (int row = 0; row < count; row++) {
    long sum = row;
    Index last = 0;
#pragma omp parallel for reduction(+ : sum) lastprivate(last)
    for (Index column = 0; column < columns; column++) sum += column, last = column + 1;
    sums[row] = sum + last;
  }
  for (int row = 0; row < count; row++) CHECK_EQ(sums[row], row + (long)columns * (columns + 1) / 2);
  stop_on_failure("rows", columns);
}

// Adding the grid's size to an index near the end overflows.
template <class Index> static void longest(Index n) {
  long count = 0;
#pragma omp target teams distribute parallel for reduction(+ : count)
  for (Index i = 0; i < n; i++) count++;
  CHECK_EQ(count, n);
  stop_on_failure("longest", 0);
}

int main() {
  for (int n : {1, 69, 70, 71, 210, 211, 1000}) {
    combined<int>(n, 70, true);
    combined<unsigned>(n, 33, true);
    combined<long>(n, 70, false);
    combined<unsigned long>(n, 100, true);
    last_iteration(n);
    rows<int>(2, n);
    rows<unsigned long>(2, n);
  }
  named_chunk();
  combined<int>(load(20001, 3000001), 70, true);
  rows<int>(load(3, 50000), 300);
  longest<int>(load(1, INT_MAX));
  longest<unsigned>(load(1, UINT_MAX));
  return report();
}
