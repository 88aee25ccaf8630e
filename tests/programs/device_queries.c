// Device, team, place, timer and affinity routines, called on the device.
// prints: team 0 thread 000
#include "check.h"

#pragma omp begin declare target
static int same(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  return *a == *b;
}

static void places(void) {
  int untouched[2] = {-7, -7};
  CHECK(omp_get_num_procs() >= 1);
  CHECK_EQ(omp_get_proc_bind(), omp_proc_bind_false);
  CHECK_EQ(omp_get_num_places(), 0);
  CHECK_EQ(omp_get_place_num(), -1);
  CHECK_EQ(omp_get_place_num_procs(0), 0);
  CHECK_EQ(omp_get_partition_num_places(), 0);
  omp_get_place_proc_ids(0, untouched);
  omp_get_partition_place_nums(untouched);
  CHECK_EQ(untouched[0], -7);
}

static void timers(void) {
  double tick = omp_get_wtick(), start = omp_get_wtime(), now = start;
  CHECK(tick > 0 && tick < 1e-3);
  for (int i = 0; i < 10000000 && now == start; i++) now = omp_get_wtime();
  CHECK(now > start && now < start + 60);
}

static void affinity(void) {
  char text[40];
  omp_set_affinity_format("team %t thread %0.3n");
  CHECK_EQ(omp_get_affinity_format(text, sizeof text), 20);
  CHECK(same(text, "team %t thread %0.3n"));
  CHECK_EQ(omp_get_affinity_format(text, 5), 20);
  CHECK(same(text, "team"));
  omp_display_affinity(NULL);
#pragma omp parallel num_threads(3)
  if (omp_get_thread_num() == 2) {
    CHECK_EQ(omp_capture_affinity(text, sizeof text, ""), 17);
    CHECK(same(text, "team 0 thread 002"));
    omp_capture_affinity(text, sizeof text, "%{num_threads}|%3L|%.3a|%T|%%");
    CHECK(same(text, "3|1  |  0|1|%"));
    CHECK_EQ(omp_capture_affinity(NULL, 0, "%5n"), 5);
  }
}
#pragma omp end declare target

int main(void) {
  const int device = omp_get_default_device(), devices = omp_get_num_devices();
#pragma omp target
  {
    CHECK_EQ(omp_get_device_num(), device);
    CHECK_EQ(omp_get_num_devices(), devices);
    CHECK_EQ(omp_get_initial_device(), devices);
    CHECK_EQ(omp_is_initial_device(), devices == 0);
    CHECK_EQ(omp_get_num_teams(), 1);
    CHECK_EQ(omp_get_team_num(), 0);
    CHECK_EQ(omp_get_cancellation(), 0);
    CHECK_EQ(omp_get_max_task_priority(), 0);
    CHECK_EQ(omp_get_device_from_uid("no such device"), omp_invalid_device);
    CHECK(omp_get_uid_from_device(omp_invalid_device) == NULL);
    omp_set_default_device(devices);
    CHECK_EQ(omp_get_default_device(), devices);
    omp_set_num_teams(5);
    omp_set_teams_thread_limit(17);
    CHECK_EQ(omp_get_max_teams(), 5);
    CHECK_EQ(omp_get_teams_thread_limit(), 17);
    places();
    timers();
    affinity();
  }
  return report();
}
