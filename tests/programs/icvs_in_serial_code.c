// What a team's initial thread sets governs its next regions, and lasts no longer than the kernel.
#include "check.h"

#pragma omp begin declare target
static int region_size(int wanted, int condition) {
  int size = 0, ran = 0;
  if (wanted) {
#pragma omp parallel num_threads(wanted) if (condition) proc_bind(close)
    add(&ran, 1), __atomic_store_n(&size, omp_get_num_threads(), __ATOMIC_RELAXED);
  } else {
#pragma omp parallel if (condition)
    add(&ran, 1), __atomic_store_n(&size, omp_get_num_threads(), __ATOMIC_RELAXED);
  }
  CHECK_EQ(ran, size);
  return size;
}

static void thread_counts(int mine) {
  const int initial = omp_get_max_threads();
  CHECK_EQ(region_size(0, 1), initial);
  CHECK_EQ(region_size(0, 0), 1);
  CHECK(region_size(5000, 1) <= omp_get_thread_limit());
  omp_set_num_threads(mine);
  CHECK_EQ(region_size(0, 1), mine);
  CHECK_EQ(region_size(9, 1), 9);
#pragma omp parallel
  {
    CHECK_EQ(omp_get_max_threads(), mine);
    omp_set_num_threads(2);
  }
  CHECK_EQ(region_size(0, 1), mine);
}

static void active_levels(void) {
  CHECK(omp_get_supported_active_levels() >= 1);
  omp_set_max_active_levels(0);
  CHECK_EQ(omp_get_max_active_levels(), 0);
  CHECK_EQ(region_size(4, 1), 1);
  omp_set_max_active_levels(1000);
  CHECK_EQ(omp_get_max_active_levels(), omp_get_supported_active_levels());
  omp_set_nested(1);
  CHECK_EQ(omp_get_nested(), omp_get_supported_active_levels() > 1);
  omp_set_nested(0);
  CHECK_EQ(omp_get_max_active_levels(), 1);
  CHECK_EQ(region_size(4, 1), 4);
  omp_set_dynamic(0);
  CHECK_EQ(omp_get_dynamic(), 0);
}

static void schedule_reaches_the_workers(int chunk) {
  omp_set_schedule((omp_sched_t)(omp_sched_static | omp_sched_monotonic), chunk);
#pragma omp parallel num_threads(5)
  {
    omp_sched_t kind;
    int got;
    omp_get_schedule(&kind, &got);
    CHECK_EQ(kind, (omp_sched_t)(omp_sched_static | omp_sched_monotonic));
    CHECK_EQ(got, chunk);
#pragma omp for schedule(runtime)
    for (int i = 0; i < 50; i++) CHECK_EQ(omp_get_thread_num(), i / chunk % 5);
  }
}
#pragma omp end declare target

int main(void) {
  for (int launch = 0; launch < 2; launch++) {
#pragma omp target teams distribute num_teams(3) thread_limit(128)
    for (int team = 0; team < 3; team++) {
      CHECK(omp_get_max_threads() > 9);
      thread_counts(3 + team);
      active_levels();
      schedule_reaches_the_workers(2 + team);
    }
  }
  // Serial code that openmp-opt can run on every thread must still see a team of one.
  int seen[4] = {0};
#pragma omp target map(seen)
  {
    seen[0] = omp_get_num_threads() + 10 * omp_get_thread_num() + 100 * omp_get_level();
#pragma omp parallel num_threads(7)
    add(&seen[1], omp_get_level());
    seen[2] = omp_get_num_threads() + 10 * omp_get_thread_num() + 100 * omp_in_parallel();
#pragma omp single
    seen[3]++;
#pragma omp barrier
  }
  CHECK_EQ(seen[0], 1);
  CHECK_EQ(seen[1], 7);
  CHECK_EQ(seen[2], 1);
  CHECK_EQ(seen[3], 1);
  return report();
}
