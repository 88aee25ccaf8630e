// A kernel gets right answers from OpenMP code in another file that has kernels too.
// with: parts/split_kernels_lib.c
// without-lto: a kernel reached a parallel region in another source file
// also: virtual32.clang
#include "check.h"

#pragma omp begin declare target
int sum_below(int n);
int thread_seen(void);
int threads_seen(void);
int level_seen(void);
int nested_level(int callback(void));
void count_once(int *hits, int n);

int own_level(void) { return 10 * omp_get_level() + omp_get_thread_num(); }
#pragma omp end declare target

int generic_kernel(int n);
int spmd_kernel(void);

static void from_spmd_kernel(int threads, int has_regions) {
  int hits[100] = {0};
#pragma omp target teams num_teams(1) thread_limit(96) map(hits)
#pragma omp parallel num_threads(threads)
  {
    CHECK_EQ(thread_seen(), omp_get_thread_num());
    CHECK_EQ(threads_seen(), omp_get_num_threads());
    CHECK_EQ(level_seen(), 1);
    if (has_regions) {
      CHECK_EQ(nested_level(own_level), 20);
      CHECK_EQ(sum_below(10), 45);
    }
    count_once(hits, 100);
    CHECK_EQ(hits[99 - omp_get_thread_num()], 1);
  }
}

static void from_generic_kernel(int has_regions) {
#pragma omp target
  {
    CHECK_EQ(level_seen(), 0);
    if (has_regions) CHECK_EQ(sum_below(1000), 499500);
#pragma omp parallel num_threads(37)
    CHECK_EQ(100 * threads_seen() + thread_seen(), 3700 + omp_get_thread_num());
  }
}

int main(void) {
  // Each kernel inherits the team-shared memory of one from the other file.
  for (int round = 0; round < 4; round++) {
    CHECK_EQ(generic_kernel(100), 4950);
    from_spmd_kernel(round % 2 ? 96 : 45, round >= 2);
    CHECK_EQ(spmd_kernel(), 64 * 63 / 2);
    from_generic_kernel(round >= 2);
    CHECK_EQ(spmd_kernel(), 64 * 63 / 2);
    stop_on_failure("round", round);
  }
  return report();
}
