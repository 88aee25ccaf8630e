// Dynamic team-shared memory is one block a team, apart from the runtime's own shared state.
// compile: -fopenmp-extensions
#include "check.h"

enum { WORDS = 2048 };

#pragma omp begin declare target
void *llvm_omp_get_dynamic_shared(void), *__kmpc_get_dynamic_shared(void);

static void fill_and_sum(void) {
  int *block = llvm_omp_target_dynamic_shared_alloc();
  ON_DEVICE(CHECK(block == llvm_omp_get_dynamic_shared() && block == __kmpc_get_dynamic_shared());)
  int team = omp_get_team_num(), sum = 0;
#pragma omp parallel
  {
#pragma omp for
    for (int i = 0; i < WORDS; i++) block[i] = team + i;
#pragma omp for reduction(+ : sum) schedule(dynamic, 16)
    for (int i = 0; i < WORDS; i++) sum += block[WORDS - 1 - i];
  }
  CHECK_EQ(sum, WORDS * team + WORDS * (WORDS - 1) / 2);
}
#pragma omp end declare target

int main(void) {
#pragma omp target teams num_teams(5) thread_limit(100) ompx_dyn_cgroup_mem(WORDS * sizeof(int))
  fill_and_sum();
  return report();
}
