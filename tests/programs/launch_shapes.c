// Teams of 1 to 1024 threads and grids of 1 to 100,000 teams: every thread runs once, under its own
// number, and reductions over them are exact. Empty loops run nothing.
#include "check.h"

static long triangle(long n) { return n * (n - 1) / 2; }

static void check_shape(int teams, int threads) {
  long ids = 0, ran = 0;
  int got_teams = 0, got_threads = 0;
#pragma omp target teams num_teams(teams) thread_limit(threads) reduction(+ : ids, ran) map(got_teams, got_threads)
#pragma omp parallel reduction(+ : ids, ran)
  {
    long id = (long)omp_get_team_num() * omp_get_num_threads() + omp_get_thread_num();
    if (id == 0) got_teams = omp_get_num_teams(), got_threads = omp_get_num_threads();
    ids += id;
    ran++;
  }
  // A kernel that needs many registers may get fewer than 1024 threads.
  CHECK(got_threads == threads || (got_threads >= 256 && got_threads < threads));
  CHECK(got_teams == teams || (got_teams >= 65535 && got_teams < teams));
  CHECK_EQ(ran, (long)got_teams * got_threads);
  CHECK_EQ(ids, triangle(ran));

  for (int trips = 0; trips <= 3 * teams + threads; trips += 3 * teams + threads) {
    long spmd = 7, generic = 7;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads) reduction(+ : spmd)
    for (int i = 0; i < trips; i++) spmd += i;
    CHECK_EQ(spmd, 7 + triangle(trips));

    int rows = trips ? teams : 0, columns = threads + 2;
#pragma omp target teams distribute num_teams(teams) thread_limit(threads) reduction(+ : generic)
    for (int row = 0; row < rows; row++) {
      long sum = 0;
#pragma omp parallel for reduction(+ : sum)
      for (int i = 0; i < columns; i++) sum += i;
      generic += *(long *)opaque(&sum);
    }
    CHECK_EQ(generic, 7 + rows * triangle(columns));
  }
  stop_on_failure("threads", threads);
}

int main(void) {
  const int sizes[] = {1, 31, 32, 33, 63, 65, 100, 1024};
  for (int i = 0; i < COUNT(sizes); i++) {
    check_shape(1, sizes[i]);
    check_shape(load(3, 1500), sizes[i]);
    if (load(0, 1)) check_shape(100000, sizes[i]);
  }
  check_shape(2100, 1); // more teams than the reduction buffer has slots, twice over
  return report();
}
