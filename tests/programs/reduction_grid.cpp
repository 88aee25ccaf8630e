// Reductions across teams: user types, array sections, every team size up to two wavefronts, and
// floating-point sums that give the same bits on every run.
#include "check.h"

struct Span {
  long low, high;
  char seen;
};
#pragma omp begin declare target
static Span join(Span a, Span b) {
  return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high, char(a.seen | b.seen)};
}
#pragma omp end declare target
#pragma omp declare reduction(span:Span : omp_out = join(omp_out, omp_in)) initializer(omp_priv = Span{1L << 60, -(1L << 60), 0})

static void user_type_and_section(int teams, int threads) {
  const int n = 3 * teams * threads + 1;
  Span range = {5, 5, 0};
  int bins[8] = {-1, -1, 0, 0, 0, 0, -1, -1};
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads) reduction(span : range) reduction(+ : bins[2 : 4])
  for (int i = 0; i < n; i++) {
    range = join(range, {-i, 10L + i, char(1 << i % 4)});
    bins[2 + i % 4]++;
  }
  CHECK_EQ(range.low, 1 - n);
  CHECK_EQ(range.high, 9 + n);
  CHECK_EQ(range.seen, 15);
  for (int b = 0; b < 8; b++) CHECK_EQ(bins[b], b < 2 || b > 5 ? -1 : (n + 5 - b) / 4);
  stop_on_failure("threads", threads);
}

// The teams' records would be 12 bytes apart, and clang copies them as if they were aligned to 8.
struct Point {
  float x, y, z;
};
#pragma omp declare reduction(+ : Point : omp_out.x += omp_in.x, omp_out.y += omp_in.y, omp_out.z += omp_in.z) initializer(omp_priv = {})

static void twelve_bytes(int teams) {
  Point sum = {};
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(2) reduction(+ : sum)
  for (int i = 0; i < 2 * teams; i++) sum.x += 1, sum.y += 2, sum.z += 3;
  CHECK(sum.x == 2 * teams && sum.y == 4 * teams && sum.z == 6 * teams);
}

static float rounded_sum(int n) {
  float sum = 0;
#pragma omp target teams distribute parallel for num_teams(load(37, 2500)) thread_limit(96) reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += (i % 2 ? 1e4f : -1e4f) / (1 + i % 977);
  return sum;
}

// Only the teams' initial threads take part, whether or not openmp-opt makes the kernel SPMD.
static void teams_without_a_parallel_region(int teams) {
  int count = 0;
#pragma omp target teams num_teams(teams) thread_limit(64) reduction(+ : count)
  count += 1 + omp_get_team_num();
  CHECK_EQ(count, teams * (teams + 1) / 2);
  stop_on_failure("teams", teams);
}

int main() {
  for (int threads = 1; threads <= 129; threads += load(8, 1)) user_type_and_section(1 + threads % 5, threads);
  for (int teams = 1; teams <= 300; teams = 2 * teams + 1) {
    user_type_and_section(teams, 3);
    teams_without_a_parallel_region(teams);
  }
#ifdef __OPTIMIZE__ // Otherwise, without the pass, the variable itself may be misaligned on the stack.
  twelve_bytes(3), twelve_bytes(1000), twelve_bytes(load(5, 30000));
#endif
  if (omp_get_num_devices()) {
    const int n = load(10000, 3000000);
    const float first = rounded_sum(n);
    for (int run = 0; run < load(2, 50); run++) CHECK(rounded_sum(n) == first);
  }
  return report();
}
