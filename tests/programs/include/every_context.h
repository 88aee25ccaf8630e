// A main() that calls the including file's `exercise(struct shared *)` from every thread of a team,
// in each context that the runtime tells apart. Each team gets a zeroed `struct shared` of its own.
#pragma once
#include "check.h"
#include <string.h>

enum { TEAMS = 2, OUTER_THREADS = 35, SLOTS = TEAMS * OUTER_THREADS };

struct slot {
  struct shared shared;
  int opened, threads, finished;
};

#pragma omp begin declare target
static void open_under_lock(struct slot *slot) {
#pragma omp critical(opening)
  slot->opened = 1;
}

static void take_part(struct slot *slot) {
  if (omp_get_thread_num() == 0) slot->threads = omp_get_num_threads();
  exercise(&slot->shared);
  add(&slot->finished, 1);
}
#pragma omp end declare target

static void in_spmd_kernel(struct slot *slots, int threads) {
#pragma omp target teams num_teams(TEAMS) thread_limit(threads) map(slots[0 : TEAMS])
#pragma omp parallel
  take_part(&slots[omp_get_team_num()]);
}

// Some of the kernel's threads stay out of the region.
static void in_part_of_spmd_kernel(struct slot *slots, int threads) {
#pragma omp target teams num_teams(TEAMS) thread_limit(threads + 70) map(slots[0 : TEAMS])
#pragma omp parallel num_threads(threads)
  take_part(&slots[omp_get_team_num()]);
}

static void in_generic_kernel(struct slot *slots, int threads) {
#pragma omp target teams num_teams(TEAMS) thread_limit(128) map(slots[0 : TEAMS])
  {
    struct slot *slot = (struct slot *)opaque(&slots[omp_get_team_num()]);
#pragma omp parallel num_threads(threads)
    take_part(slot);
  }
}

// critical keeps it generic; with optimisation, openmp-opt's state machine replaces the runtime's.
static void in_rewritten_generic_kernel(struct slot *slots, int threads) {
#pragma omp target teams num_teams(TEAMS) thread_limit(128) map(slots[0 : TEAMS])
  {
    open_under_lock(&slots[omp_get_team_num()]);
#pragma omp parallel num_threads(threads)
    take_part(&slots[omp_get_team_num()]);
  }
}

// Generic as compiled; with optimisation, openmp-opt guards the store and makes the kernel SPMD.
static void in_converted_kernel(struct slot *slots, int threads) {
#pragma omp target teams num_teams(TEAMS) thread_limit(128) map(slots[0 : TEAMS])
  {
    slots[omp_get_team_num()].opened = 1;
#pragma omp parallel num_threads(threads)
    take_part(&slots[omp_get_team_num()]);
  }
}

static void outside_any_region(struct slot *slots, int threads) {
#pragma omp target thread_limit(threads) map(slots[0 : TEAMS])
  for (int team = 0; team < TEAMS; team++) take_part(&slots[team]);
}

static void in_nested_region(struct slot *slots, int threads) {
#pragma omp target teams num_teams(TEAMS) thread_limit(threads) map(slots[0 : SLOTS])
#pragma omp parallel
  {
    struct slot *slot = &slots[omp_get_team_num() * OUTER_THREADS + omp_get_thread_num()];
#pragma omp parallel
    take_part(slot);
  }
}

#define RUN(context, threads) run(#context, context, threads)
static void run(const char *name, void context(struct slot *, int), int threads) {
  static struct slot slots[SLOTS];
  memset((void *)slots, 0, sizeof slots);
  context(slots, threads);
  for (int team = 0; team < TEAMS; team++) CHECK(context == in_nested_region || slots[team].threads > 0);
  CHECK(slots[0].threads > 0);
  for (int i = 0; i < SLOTS; i++) CHECK_EQ(slots[i].finished, slots[i].threads);
  stop_on_failure(name, threads);
}

int main(void) {
  const int sizes[] = {1, 33, 64, 100};
  for (int i = 0; i < COUNT(sizes); i++) {
    RUN(in_spmd_kernel, sizes[i]);
    RUN(in_part_of_spmd_kernel, sizes[i]);
    RUN(in_generic_kernel, sizes[i]);
    RUN(in_rewritten_generic_kernel, sizes[i]);
    RUN(in_converted_kernel, sizes[i]);
  }
  RUN(outside_any_region, 64);
  RUN(in_nested_region, OUTER_THREADS);
  return report();
}
