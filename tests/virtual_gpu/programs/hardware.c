// What a program can see of a GPU, beneath OpenMP.
#include "device.h"

#define CHECK(condition) ((condition) ? 0 : __atomic_exchange_n(&failed_line, __LINE__, __ATOMIC_RELAXED))
#define BARE(grid, size) _Pragma(TEXT(omp target teams ompx_bare num_teams(grid) thread_limit(size) map(count)))
#define TEXT(...) #__VA_ARGS__

#pragma omp begin declare target
int failed_line;
int variable = 1;
ON_DEVICE([[clang::loader_uninitialized]] static volatile int __gpu_local scratch[100];)

static void lanes(void) {
  ON_DEVICE(
    const unsigned lane = __gpu_lane_id(), width = __gpu_num_lanes(), thread = __gpu_thread_id_x();
    // The last of 100 threads' warps is partly filled.
    const uint64_t all = thread - lane + width <= 100 ? ~0UL >> (64 - width) : (1UL << 100 % width) - 1;
    CHECK(width == WIDTH && lane == thread % width);
    CHECK(__gpu_lane_mask() == all);
    CHECK(__gpu_ballot(all, lane % 2) == (all & 0xaaaaaaaaaaaaaaaa));
    CHECK(__gpu_shuffle_idx_u32(all, lane ^ 1, thread, width) == (thread ^ 1));
    // LLVM 23 has one of AMD's instructions for each of these patterns.
#define TAKES_FROM(source) CHECK(__gpu_shuffle_idx_u32(all, source, thread, width) == thread - lane + (source))
    if (thread < 64) {
      TAKES_FROM(lane ^ 7), TAKES_FROM(lane ^ 15), TAKES_FROM(lane ^ 9), TAKES_FROM(lane ^ 19);
      TAKES_FROM((lane & ~15) | ((lane + 3) & 15)), TAKES_FROM((lane & ~15) | 5);
      TAKES_FROM((lane & ~7) | ((lane + 1) & 7)), TAKES_FROM((lane & ~15) | ((lane ^ lane >> 1) & 15));
      TAKES_FROM((lane & ~31) | ((lane + 5) & 31)), TAKES_FROM(lane | 17);
    }
    CHECK(__gpu_read_first_lane_u32(all, thread) == thread - lane);
    ON_NVIDIA(CHECK(__gpu_match_any_u32(all, lane / 2) == 3UL << (lane & ~1));)
    ON_NVIDIA(
      int *alike = __builtin_alloca(sizeof(int));
      CHECK(__nvvm_match_all_sync_i32p(all, 5, alike) == all && *alike);
      CHECK(__nvvm_match_all_sync_i32p(all, lane, alike) == 0 && !*alike);
    )
    // Lanes part in a loop and at a branch, and meet again after each.
    for (unsigned turn = 0; turn < lane % 4; turn++) __atomic_fetch_add(&variable, 0, __ATOMIC_RELAXED);
    CHECK(__gpu_lane_mask() == all);
    if (lane % 2) CHECK(__gpu_lane_mask() == (all & 0xaaaaaaaaaaaaaaaa));
    CHECK(__gpu_lane_mask() == all);
  )
}

static void shared_memory(void) {
  ON_DEVICE(
    const int thread = __gpu_thread_id_x(), team = __gpu_block_id_x();
    // The optimiser must not see that this reads what nothing has written.
    volatile int **unwritten = __builtin_alloca(sizeof(int *));
    *unwritten = (int *)scratch + thread;
    ON_NVIDIA(__asm__("" : "+l"(*unwritten));) ON_AMD(__asm__("" : "+v"(*unwritten));)
    CHECK(**unwritten == (int)0xdbdbdbdb);
    CHECK(__gpu_is_ptr_local((void *)scratch) && !__gpu_is_ptr_local(&variable));
    CHECK(__gpu_is_ptr_private(__builtin_alloca(4)) && !__gpu_is_ptr_private(&variable));
    scratch[thread] = thread + 1000 * team;
    __gpu_sync_threads();
    CHECK(scratch[99 - thread] == 99 - thread + 1000 * team);
    ON_NVIDIA(CHECK(__nvvm_bar0_popc(thread < 40) == 40);)
  )
  // clang 22 optimises these two calls away.
#if defined(__NVPTX__) && !defined(__OPTIMIZE__)
  CHECK(!__nvvm_bar0_and(thread) && __nvvm_bar0_and(1) && __nvvm_bar0_or(!thread) && !__nvvm_bar0_or(0));
#endif
}
#pragma omp end declare target

int main(void) {
  int count = 0;
  BARE(3, 100) lanes();
  BARE(20, 100) shared_memory();

  // Every team waits for all others, so all must be in flight at once.
  BARE(100, 64) {
    __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(&count, __ATOMIC_RELAXED) < 100 * 64) {}
  }

  // A long loop that changes no memory is not a deadlock.
  count = 1;
  BARE(1, 1) {
    int sum = 0;
    for (int turn = 0; turn < 100000; turn++) sum += __atomic_load_n(&count, __ATOMIC_RELAXED);
    count = sum;
  }
  CHECK(count == 100000);

  // Nor is one whose only counter is in memory.
  BARE(1, 1) {
    do ++count;
    while (__atomic_load_n(&variable, __ATOMIC_ACQUIRE) && count < 200000);
  }
  CHECK(count == 200000);

  // The device has its own copy of a variable, and of mapped memory.
  variable = 2;
#pragma omp target map(to : count)
  {
    count = 0;
    char *text = malloc(3);
    text[0] = 'o', text[1] = 'k', text[2] = 0;
    CHECK(variable == 1 && !omp_is_initial_device());
    ON_NVIDIA(printf("%s %5.1f %ld\n", text, 2.5, 1L << 40);)
    free(text);
  }
  CHECK(count == 200000);

  if (!failed_line) {
#pragma omp target update from(failed_line)
  }
  printf("failed line: %d\n", failed_line);
}
