// lastprivate on `distribute parallel for` under any schedule. Clang gives each thread the variable
// that the team should share; beyond the default schedule, only the pass can mend that.
// needs: command
#include "check.h"

#define LAST(...)                                                                                                      \
  {                                                                                                                    \
    long last = -1, pair[2] = {-1, -1};                                                                                \
    PRAGMA(omp target teams distribute parallel for num_teams(3) map(last, pair) lastprivate(last, pair) __VA_ARGS__)  \
    for (int i = 0; i < n; i++) last = pair[0] = i, pair[1] = -i;                                                      \
    CHECK_EQ(last, n - 1);                                                                                             \
    CHECK_EQ(pair[0] - pair[1], 2 * (n - 1));                                                                          \
    stop_on_failure(#__VA_ARGS__, n);                                                                                  \
  }

int main() {
  for (int n = 1; n < 2000; n = 3 * n + 2) {
    LAST(thread_limit(70))
    LAST(schedule(static) dist_schedule(static))
    LAST(schedule(static, 3) dist_schedule(static, 50) num_threads(9))
    LAST(schedule(dynamic, 5))

    // Too large for team-shared memory.
    int large[1000] = {0};
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(40) map(large) lastprivate(large)
    for (int i = 0; i < n; i++) large[999] = i;
    CHECK_EQ(large[999], n - 1);
  }
  return report();
}
