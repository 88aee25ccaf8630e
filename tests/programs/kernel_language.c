// LLVM's ompx extensions in a bare kernel: a three-dimensional grid, barriers, votes and shuffles.
// compile: -fopenmp-extensions
#include "check.h"
#include <ompx.h>

enum { THREADS = 8 * 4 * 4, TEAMS = 3 * 2 * 2 };

#pragma omp begin declare target
int __kmpc_get_warp_size(void);
uint64_t __kmpc_warp_active_thread_mask(void);
void __kmpc_syncwarp(uint64_t);

static void warp_operations(int thread) {
  int width = 1;
  ON_DEVICE(width = __kmpc_get_warp_size();)
  const int lane = thread % width;
  const uint64_t all = ~0UL >> (64 - width);
  ON_DEVICE(__kmpc_syncwarp(all); CHECK(__kmpc_warp_active_thread_mask() >> lane & 1);)
  CHECK_EQ(ompx_ballot_sync(all, lane % 2), all & 0xaaaaaaaaaaaaaaaa);
  // A lane whose source lies outside its segment keeps its own value.
  const int source = lane + 3 < width ? lane + 3 : lane, near = lane % 8 < 6 ? lane + 2 : lane;
  CHECK_EQ(ompx_shfl_down_sync_i(all, lane, 3, width), source);
  CHECK_EQ(ompx_shfl_down_sync_i(all, lane, 2, 8), near);
  CHECK_EQ(ompx_shfl_down_sync_l(all, lane * 0x100000001, 3, width), source * 0x100000001);
  CHECK(ompx_shfl_down_sync_f(all, lane + 0.5f, 3, width) == source + 0.5f);
  CHECK(ompx_shfl_down_sync_d(all, lane / 3.0, 3, width) == source / 3.0);
}
#pragma omp end declare target

int main(void) {
  static int cells[TEAMS][THREADS];
#pragma omp target teams ompx_bare num_teams(3, 2, 2) thread_limit(8, 4, 4) map(cells)
  {
    CHECK_EQ(ompx_grid_dim_x() * 100 + ompx_grid_dim_y() * 10 + ompx_grid_dim_z(), 322);
    CHECK_EQ(ompx_block_dim_x() * 100 + ompx_block_dim_y() * 10 + ompx_block_dim_z(), 844);
    int *row = cells[ompx_block_id_x() + 3 * ompx_block_id_y() + 6 * ompx_block_id_z()];
    int thread = ompx_thread_id_x() + 8 * ompx_thread_id_y() + 32 * ompx_thread_id_z();
    row[thread] += 1;
    ompx_sync_block_acq_rel();
    row[THREADS - 1 - thread] *= 5;
    ompx_sync_block(ompx_seq_cst);
    row[thread] += 2;
    ompx_sync_block_divergent(ompx_acq_rel);
    CHECK_EQ(row[(thread + 64) % THREADS], 7);
    warp_operations(thread);
  }
  for (int i = 0; i < TEAMS * THREADS; i++) CHECK_EQ(cells[i / THREADS][i % THREADS], 7);
  return report();
}
