// lastprivate on `distribute parallel for`, of any type and size and under any schedule. Clang gives each
// thread the variable that the team should share.
// devicertl: --heap-size=2M
#include "check.h"
#include <complex>

#pragma omp begin declare target
int alive;

struct Tracked {
  int value = 0, assignments = 0;
  Tracked() { add(&alive, 1); }
  ~Tracked() { add(&alive, -1); }
  void operator=(const Tracked &other) { value = other.value, add(&assignments, 1); }
};
#pragma omp end declare target

#define LOOP(...) PRAGMA(omp target teams distribute parallel for __VA_ARGS__)

#define LAST(...)                                                                                                      \
  {                                                                                                                    \
    long last = -1, pair[2] = {-1, -1};                                                                                \
    int large[600], i;                                                                                                 \
    std::complex<double> z;                                                                                            \
    Tracked tracked[2];                                                                                                \
    LOOP(__VA_ARGS__ num_teams(3) map(last, pair, large, z, tracked, i) lastprivate(last, pair, large, z, tracked, i)) \
    for (i = 0; i < n; i++) z = last = pair[0] = large[599] = tracked[1].value = i, pair[1] = -i;                      \
    CHECK_EQ(i, n);                                                                                                    \
    CHECK_EQ(last, n - 1);                                                                                             \
    CHECK_EQ(pair[0] - pair[1], 2 * (n - 1));                                                                          \
    CHECK_EQ(large[599], n - 1);                                                                                       \
    CHECK_EQ(z.real(), n - 1);                                                                                         \
    CHECK_EQ(tracked[1].value, n - 1);                                                                                 \
    CHECK_EQ(tracked[1].assignments, 1);                                                                               \
    stop_on_failure(#__VA_ARGS__, n);                                                                                  \
  }

int main() {
  for (int n = 1; n < 2000; n = 5 * n + 2) {
    LAST(thread_limit(70))
    LAST(simd schedule(static) dist_schedule(static))
    LAST(schedule(static, 3) dist_schedule(static, 50) num_threads(9))
    LAST(schedule(dynamic, 5))
  }
#pragma omp target
  CHECK_EQ(alive, 0);

  // The heap has room for a copy for each team that is running, but not for each of their threads.
  int n = load(20000, 1 << 22), large[1500];
  LOOP(num_teams(150) thread_limit(512) map(large) lastprivate(large))
  for (int i = 0; i < n; i++) large[1499] = i;
  CHECK_EQ(large[1499], n - 1);
  return report();
}
