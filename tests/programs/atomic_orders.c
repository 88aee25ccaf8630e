// What one team writes before an atomic operation that releases, another sees after one that acquires.
// A run seldom shows a missing fence, so compiler/pass/tests reads the PTX too.
#include "check.h"

enum { ROUNDS = 50 };

#define HAND_OVER(release_clauses, release, acquire_clauses, acquire)                                                  \
  {                                                                                                                    \
    static int data[ROUNDS], flags[ROUNDS];                                                                            \
    PRAGMA(omp target teams num_teams(2) thread_limit(1) map(data, flags))                                             \
    for (int round = 0; round < ROUNDS; round++) {                                                                     \
      int *flag = &flags[round], seen = 0;                                                                             \
      if (omp_get_team_num() == 0) {                                                                                   \
        data[round] = round + 1;                                                                                       \
        PRAGMA(omp atomic release_clauses) release;                                                                    \
      }                                                                                                                \
      if (omp_get_team_num() == omp_get_num_teams() - 1) {                                                             \
        for (seen = 0; !seen;) {                                                                                       \
          PRAGMA(omp atomic acquire_clauses) acquire;                                                                  \
        }                                                                                                              \
        CHECK_EQ(data[round], round + 1);                                                                              \
      }                                                                                                                \
    }                                                                                                                  \
  }

int main(void) {
  HAND_OVER(update release, *flag += 1, read acquire, seen = *flag)
  HAND_OVER(update seq_cst, *flag |= 1, capture acquire, seen = *flag |= 0)
  HAND_OVER(capture acq_rel, seen = ++*flag, capture seq_cst, seen = *flag += 0)
  HAND_OVER(compare release, *flag = *flag < 1 ? 1 : *flag, read seq_cst, seen = *flag)
  return report();
}
