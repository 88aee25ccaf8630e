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
  COMBINED(num_teams(3) thread_limit(70) num_threads(threads) if(parallel : parallel))
}

// The pass chooses these loops' launch shapes too.
static void no_clauses(int n) {
  using Index = int;
  std::vector<int> all(n);
  int *hits = all.data();
  COMBINED()
#pragma omp target teams distribute parallel for map(hits[ : n])
  for (long i = 0; i < n; i++) hits[i]++;
  check_each_once(all, "no reduction");
}

static void last_iteration(int n) {
  int i = -1;
  std::vector<int> all(n);
  int *hits = all.data();
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(33) lastprivate(i) map(i, hits[ : n])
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

static void rows(int count, int columns) {
  std::vector<long> all(count);
  long *sums = all.data();
#pragma omp target teams distribute map(from : sums[ : count])
  for (int row = 0; row < count; row++) {
    long sum = row;
    int last = 0;
#pragma omp parallel for reduction(+ : sum) lastprivate(last)
    for (int column = 0; column < columns; column++) sum += column, last = column + 1;
    sums[row] = sum + last;
  }
  for (int row = 0; row < count; row++) CHECK_EQ(sums[row], row + (long)columns * (columns + 1) / 2);
  stop_on_failure("rows", columns);
}

// Adding the grid's size to an index near the end overflows.
static void longest(int n) {
  long count = 0;
#pragma omp target teams distribute parallel for reduction(+ : count)
  for (int i = 0; i < n; i++) count++;
  CHECK_EQ(count, n);
  stop_on_failure("longest", 0);
}

int main() {
  for (int n : {1, 69, 70, 71, 210, 211, 1000}) {
    combined<int>(n, 70, true);
    combined<int>(n, 33, true);
    combined<unsigned long>(n, 70, false);
    combined<unsigned long>(n, 100, true);
    last_iteration(n);
    no_clauses(n);
    rows(2, n);
  }
  named_chunk();
  no_clauses(load(20001, 3000001));
  rows(load(3, 50000), 300);
  longest(load(1, INT_MAX));
  return report();
}
