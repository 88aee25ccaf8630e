// distribute alone and combined with a worksharing loop: coverage, ownership and lastprivate.
#include "check.h"
#include <limits.h>

enum { N = 700 };
static int hits[N];

static void check_hits(const char *loop, int trips, int last) {
  for (int i = 0; i < N; i++) CHECK_EQ(hits[i], i < trips), hits[i] = 0;
  if (trips) CHECK_EQ(last, trips - 1);
  stop_on_failure(loop, trips);
}

template <class Index> static void loops(Index first, int trips, int teams, int chunk) {
  int last = -1;
#pragma omp target teams distribute dist_schedule(static, chunk) num_teams(teams) thread_limit(32) map(hits, last) lastprivate(last)
  for (Index i = first; i < first + trips; i++) {
    last = i - first;
    CHECK_EQ(omp_get_team_num(), last / chunk % omp_get_num_teams());
    add(&hits[last], 1);
  }
  check_hits("distribute, chunked", trips, last);

  last = -1;
#pragma omp target teams distribute parallel for dist_schedule(static, chunk) num_teams(teams) thread_limit(33) map(hits, last) lastprivate(last)
  for (Index i = first; i < first + trips; i++) add(&hits[last = i - first], 1);
  check_hits("combined, chunked", trips, last);

#pragma omp target teams distribute parallel for dist_schedule(static, chunk) schedule(static, 3) num_teams(teams) thread_limit(33) map(hits)
  for (Index i = first; i < first + trips; i++) {
    int k = i - first;
    CHECK_EQ(omp_get_team_num(), k / chunk % omp_get_num_teams());
    CHECK_EQ(omp_get_thread_num(), k % chunk / 3 % omp_get_num_threads());
    add(&hits[k], 1);
  }
  check_hits("combined, chunked twice", trips, trips - 1);
}

static void default_schedules(int trips, int teams) {
  int last = -1;
#pragma omp target teams distribute dist_schedule(static) num_teams(teams) thread_limit(32) map(hits, last) lastprivate(last)
  for (int i = 0; i < trips; i++) add(&hits[last = i], 1);
  check_hits("distribute", trips, last);

  last = -1;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(33) map(hits, last) lastprivate(last)
  for (long i = 0; i < trips; i++) add(&hits[last = i], 1);
  check_hits("combined", trips, last);

#pragma omp target teams distribute parallel for schedule(dynamic, 5) num_teams(teams) num_threads(7) map(hits)
  for (int i = 0; i < trips; i++) add(&hits[i], 1);
  check_hits("combined, dynamic", trips, trips - 1);

#pragma omp target teams loop num_teams(teams) map(hits)
  for (int i = 0; i < trips; i++) add(&hits[i], 1);
  check_hits("loop", trips, trips - 1);
}

int main() {
  const int cases[][3] = {{0, 3, 1}, {1, 4, 1}, {5, 9, 2}, {N, 1, 64}, {N, 3, 50}, {333, 7, 1}, {40, 5, 1 << 30}};
  for (auto &c : cases) {
    loops<int>(-50, c[0], c[1], c[2]);
    loops<unsigned>(UINT_MAX - N, c[0], c[1], c[2]);
    loops<long>(1L << 40, c[0], c[1], c[2]);
    loops<unsigned long>(ULONG_MAX - N, c[0], c[1], c[2]);
    default_schedules(c[0], c[1]);
  }
  return report();
}
