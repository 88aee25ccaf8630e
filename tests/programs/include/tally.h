// Counts how often each iteration of a worksharing loop ran.
#pragma once
#include "check.h"

enum { MAX_TRIPS = 150 };

#pragma omp begin declare target
// Called by the whole team: the first `trips` counters equal `times` and the rest are 0. Clears them.
#define CHECK_TALLY(hits, trips, times) check_tally_at(__LINE__, hits, trips, times)
__attribute__((noinline)) static void check_tally_at(int line, int *hits, int trips, int times) {
#pragma omp barrier
  for (int i = omp_get_thread_num(); i < MAX_TRIPS; i += omp_get_num_threads()) {
    check_at(line, hits[i], i < trips ? times : 0);
    hits[i] = 0;
  }
#pragma omp barrier
}
#pragma omp end declare target
