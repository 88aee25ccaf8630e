// Level and ancestry queries through nested regions; ICVs are inherited, and private to their setter.
#include "check.h"

struct shared {
  int unused;
};

#pragma omp begin declare target
static void check_position(int level, int active, int thread, int team) {
  CHECK_EQ(omp_get_level(), level);
  CHECK_EQ(omp_get_active_level(), active);
  CHECK_EQ(omp_in_parallel(), active > 0);
  CHECK_EQ(omp_get_thread_num(), thread);
  CHECK_EQ(omp_get_num_threads(), team);
  CHECK_EQ(omp_get_ancestor_thread_num(level), thread);
  CHECK_EQ(omp_get_team_size(level), team);
  CHECK_EQ(omp_get_ancestor_thread_num(0), 0);
  CHECK_EQ(omp_get_team_size(0), 1);
  CHECK_EQ(omp_get_ancestor_thread_num(level + 1), -1);
  CHECK_EQ(omp_get_team_size(level + 1), -1);
  CHECK_EQ(omp_get_ancestor_thread_num(-1), -1);
  CHECK_EQ(omp_get_team_size(-1), -1);
}

static void set_icvs(int seed) {
  omp_set_num_threads(seed + 1);
  omp_set_schedule(seed % 2 ? omp_sched_guided : omp_sched_dynamic, seed + 2);
  omp_set_default_allocator(seed % 2 ? omp_high_bw_mem_alloc : omp_large_cap_mem_alloc);
}

static void check_icvs(int seed) {
  omp_sched_t kind;
  int chunk;
  omp_get_schedule(&kind, &chunk);
  CHECK_EQ(omp_get_max_threads(), seed + 1);
  CHECK_EQ(kind & ~omp_sched_monotonic, seed % 2 ? omp_sched_guided : omp_sched_dynamic);
  CHECK_EQ(chunk, seed + 2);
  CHECK_EQ(omp_get_default_allocator(), seed % 2 ? omp_high_bw_mem_alloc : omp_large_cap_mem_alloc);
}

static void exercise(struct shared *s) {
  const int level = omp_get_level(), active = omp_get_active_level();
  const int me = omp_get_thread_num(), team = omp_get_num_threads(), seed = me % 7;
  check_position(level, active, me, team);
  CHECK(team <= omp_get_thread_limit());
  CHECK(team == 1 || active == 1);

  set_icvs(seed);
#pragma omp barrier
  check_icvs(seed);
#pragma omp parallel if (0)
  {
    check_position(level + 1, active, 0, 1);
    check_icvs(seed);
    set_icvs(seed + 1);
#pragma omp parallel num_threads(1)
    {
      check_position(level + 2, active, 0, 1);
      CHECK_EQ(omp_get_ancestor_thread_num(level), me);
      CHECK_EQ(omp_get_team_size(level), team);
      check_icvs(seed + 1);
      set_icvs(seed + 2);
    }
    check_icvs(seed + 1);
  }
  check_icvs(seed);
  check_position(level, active, me, team);

  // Only some threads nest, and their neighbours must not notice.
  if (active && me % 3 == 0) {
#pragma omp parallel num_threads(4)
    check_position(level + 1, active, 0, 1);
  }
  check_position(level, active, me, team);
}
#pragma omp end declare target

#include "every_context.h"
