// Entry points and arguments that no compiler emits today, called as a front end would.
// also: clang.O2
#include "check.h"

enum { N = 333 };

#pragma omp begin declare target
#define DECLARE_LOOPS(suffix, Index)                                                                                   \
  typedef void body_##suffix(Index, void *);                                                                           \
  void __kmpc_for_static_loop_##suffix(void *, body_##suffix *, void *, Index, Index, Index, char);                    \
  void __kmpc_distribute_static_loop_##suffix(void *, body_##suffix *, void *, Index, Index, char);                    \
  void __kmpc_distribute_for_static_loop_##suffix(void *, body_##suffix *, void *, Index, Index, Index, Index, char);  \
  static void hit_##suffix(Index i, void *hits) { add((int *)hits + i, 1); }
DECLARE_LOOPS(4, int)
DECLARE_LOOPS(4u, unsigned)
DECLARE_LOOPS(8, long)
DECLARE_LOOPS(8u, unsigned long)
#define EACH_TYPE(call) call(4) call(4u) call(8) call(8u)

void __kmpc_begin_sharing_variables(void ***, size_t);
void __kmpc_get_shared_variables(void ***);
void __kmpc_end_sharing_variables(void);
void __kmpc_push_num_teams(void *, int, int, int);
void __kmpc_push_proc_bind(void *, int, int);
char __kmpc_is_spmd_exec_mode(void);
short __kmpc_parallel_level(void *, int);
int __kmpc_cancel_barrier(void *, int);
void __kmpc_omp_wait_deps(void *, int, int, void *, int, void *);
int memcmp(const void *, const void *, size_t);
#pragma omp end declare target

static void loops(int n, int team_chunk, int thread_chunk) {
  int hits[3][N] = {{0}};
#pragma omp target teams num_teams(3) thread_limit(64) map(hits)
  {
    (void)hits, (void)n, (void)team_chunk, (void)thread_chunk; // the host must pass what the device uses
#define DISTRIBUTE(t) __kmpc_distribute_static_loop_##t(NULL, hit_##t, hits[0], n, team_chunk, 0);
    ON_DEVICE(EACH_TYPE(DISTRIBUTE))
#pragma omp parallel num_threads(33)
    {
      int threads = omp_get_num_threads();
#define FOR(t) __kmpc_for_static_loop_##t(NULL, hit_##t, hits[1], n, threads, thread_chunk, 0);
#define BOTH(t) __kmpc_distribute_for_static_loop_##t(NULL, hit_##t, hits[2], n, threads, team_chunk, thread_chunk, 0);
      ON_DEVICE(EACH_TYPE(FOR) EACH_TYPE(BOTH))
    }
  }
  for (int i = 0; i < N; i++) {
    CHECK_EQ(hits[0][i], i < n ? 4 : 0);
    CHECK_EQ(hits[1][i], i < n ? 3 * 4 : 0);
    CHECK_EQ(hits[2][i], i < n ? 4 : 0);
  }
  stop_on_failure("iterations", n);
}

#pragma omp begin declare target device_type(nohost)
static void sharing(int count) {
  void **written, **read;
  __kmpc_begin_sharing_variables(&written, count);
  for (long i = 0; i < count; i++) written[i] = (void *)(i + 1);
  __kmpc_get_shared_variables(&read);
  for (long i = 0; i < count; i++) CHECK_EQ(read[i], i + 1);
  __kmpc_end_sharing_variables();
}
#pragma omp end declare target

int main(void) {
  const int cases[][3] = {{0, 0, 0}, {1, 0, 0}, {N, 0, 0}, {N, 50, 0}, {N, 0, 4}, {N, 70, 3}, {20, 1000, 1000}};
  for (int i = 0; i < COUNT(cases); i++) loops(cases[i][0], cases[i][1], cases[i][2]);

#pragma omp target
  {
    int (*volatile compare)(const void *, const void *, size_t) = memcmp;
    CHECK(compare("abc", "abd", 2) == 0 && compare("abc", "abd", 3) < 0 && compare("\xff", "a", 1) > 0);
    ON_DEVICE(sharing(3); sharing(200);)
    ON_DEVICE(CHECK_EQ(__kmpc_is_spmd_exec_mode(), 0);)
    ON_DEVICE(__kmpc_push_num_teams(NULL, 0, 1, 1); __kmpc_push_proc_bind(NULL, 0, 3);)
#pragma omp parallel num_threads(2)
    CHECK_EQ(omp_get_num_threads(), 2);
  }
  int arrived = 0;
#pragma omp target parallel num_threads(70) map(arrived)
  {
#pragma omp task
    add(&arrived, 1);
    ON_DEVICE(__kmpc_omp_wait_deps(NULL, 0, 0, NULL, 0, NULL); CHECK_EQ(__kmpc_cancel_barrier(NULL, 0), 0);)
    CHECK_EQ(peek(&arrived), 70);
    ON_DEVICE(CHECK_EQ(__kmpc_is_spmd_exec_mode(), 1); CHECK_EQ(__kmpc_parallel_level(NULL, 0), 1);)
  }
  return report();
}
