// Counts how often each iteration of a worksharing loop ran.
#pragma once
#include "check.h"

enum { MAX_TRIPS = 150 };

// An orphaned lastprivate can only name a static, which all teams share. So the copy-out of `last`
// goes to the counters themselves: it adds LAST to that of the iteration it came from.
enum { LAST = 1000 };

#pragma omp begin declare target
struct Last {
  int *counter;
  void hit(int *hits, int i) { add(counter = hits + i, 1); }
  void operator=(const Last &copy) { add(copy.counter, LAST); }
};

// Called by the whole team: the first `trips` counters equal `times` and the rest are 0. Clears them.
#define CHECK_TALLY(hits, trips, times) check_tally_at(__LINE__, hits, trips, times, 0)
#define CHECK_TALLY_AND_LAST(hits, trips) check_tally_at(__LINE__, hits, trips, 1, LAST)
__attribute__((noinline)) static void check_tally_at(int line, int *hits, int trips, int times, int extra) {
#pragma omp barrier
  for (int i = omp_get_thread_num(); i < MAX_TRIPS; i += omp_get_num_threads()) {
    check_at(line, hits[i], (i < trips) * times + (i == trips - 1) * extra);
    hits[i] = 0;
  }
#pragma omp barrier
}
#pragma omp end declare target
