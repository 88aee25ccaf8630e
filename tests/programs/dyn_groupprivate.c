// Each team has its own block for `dyn_groupprivate`, in team-shared memory or by the fallback.
// compile: -fopenmp-version=61
// needs: llvm-23
#include "check.h"

enum { TEAMS = 5, TOO_MANY_BYTES = 1 << 20 };

#pragma omp begin declare target
static void use_block(size_t bytes, omp_memspace_handle_t space) {
  int *block = omp_get_dyn_gprivate_ptr(0, omp_access_cgroup), count = bytes / sizeof(int);
  CHECK_EQ(omp_get_dyn_gprivate_size(omp_access_cgroup), bytes);
  CHECK_EQ(omp_get_dyn_gprivate_memspace(omp_access_cgroup), space);
  CHECK_EQ(omp_get_dyn_gprivate_nofb_ptr(0, omp_access_cgroup) == block, space != omp_default_mem_space);
  CHECK_EQ(block == NULL, bytes == 0);
  if (!block) return;
#pragma omp parallel for
  for (int i = 0; i < count; i += count / 64)
    *(int *)omp_get_dyn_gprivate_ptr(i * sizeof(int), omp_access_cgroup) = i + omp_get_team_num();
  for (int i = 0; i < count; i += count / 64) CHECK_EQ(block[i], i + omp_get_team_num());
}
#pragma omp end declare target

int main(void) {
#pragma omp target teams num_teams(TEAMS)
  use_block(0, omp_null_mem_space);
#pragma omp target teams num_teams(TEAMS) dyn_groupprivate(1024)
  use_block(1024, omp_cgroup_mem_space);
#pragma omp target teams num_teams(TEAMS) dyn_groupprivate(fallback(default_mem) : TOO_MANY_BYTES)
  use_block(TOO_MANY_BYTES, omp_default_mem_space);
#pragma omp target teams num_teams(TEAMS) dyn_groupprivate(fallback(null) : TOO_MANY_BYTES)
  use_block(0, omp_null_mem_space);

  // The block and the reduction share the launch environment.
  for (int bytes = 256; bytes <= 1024; bytes *= 2) {
    long total = 0;
#pragma omp target teams num_teams(TEAMS) dyn_groupprivate(bytes) reduction(+ : total)
    total += omp_get_dyn_gprivate_size(omp_access_cgroup);
    CHECK_EQ(total, TEAMS * bytes);
  }
  return report();
}
