// Locks and ICVs in a program whose only kernel is bare, so that nothing sets the runtime up.
// compile: -fopenmp-extensions
// also: cc.O2
// needs: locks-across-teams
#include "check.h"

omp_lock_t lock;
#pragma omp declare target(lock)

int main(void) {
  int entries = 0, in_final = -1, is_dynamic = -1;
#pragma omp target teams ompx_bare num_teams(2) thread_limit(32) map(entries, in_final, is_dynamic)
  {
    omp_set_lock(&lock);
    entries++;
    in_final = omp_in_final();
    is_dynamic = omp_get_dynamic();
    omp_unset_lock(&lock);
  }
  CHECK_EQ(entries, 64);
  CHECK_EQ(in_final, 0);
  CHECK_EQ(is_dynamic, 0);
  return report();
}
