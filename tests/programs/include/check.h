// Checks that work on the device and the host. The first failure on each side is kept for report().
#pragma once
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK_EQ(got, want) check_at(__LINE__, (long)(got), (long)(want))
#define CHECK(condition) CHECK_EQ(!!(condition), 1)
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define PRAGMA(...) _Pragma(#__VA_ARGS__)

// For calls that only the device's runtime has: the host's version of a region must link too.
// Both versions must still use a region's variables in the same order.
#if defined(__NVPTX__) || defined(__AMDGCN__)
#define ON_DEVICE(...) __VA_ARGS__
#else
#define ON_DEVICE(...)
#endif

struct failure {
  int count, line;
  long got, want;
};

#pragma omp begin declare target
struct failure first_failure;

static inline int add(int *counter, int n) { return __atomic_fetch_add(counter, n, __ATOMIC_RELAXED); }
static inline int peek(const int *counter) { return __atomic_load_n(counter, __ATOMIC_RELAXED); }

__attribute__((noinline)) static void check_at(int line, long got, long want) {
  if (got == want || add(&first_failure.count, 1)) return;
  first_failure.line = line;
  first_failure.got = got;
  first_failure.want = want;
}

// The optimiser cannot see through this call: a local passed to it escapes, and serial code that
// calls it keeps its kernel in generic mode.
__attribute__((noinline, optnone)) static void *opaque(void *pointer) { return pointer; }
#pragma omp end declare target

// A problem size: `full` on hardware, where the runner sets FULL_LOAD, and `light` elsewhere.
static inline int load(int light, int full) { return getenv("FULL_LOAD") ? full : light; }

// Ends the program if a check has failed so far, naming the stage that was running.
static void stop_on_failure(const char *stage, int size) {
  if (!first_failure.count) {
#pragma omp target update from(first_failure)
  }
  if (!first_failure.count) return;
  printf("%s (%d), line %d: expected %ld got %ld; %d checks failed\n", stage, size, first_failure.line,
         first_failure.want, first_failure.got, first_failure.count);
  exit(1);
}

static int report(void) {
  stop_on_failure("main", 0);
  puts("PASS");
  return 0;
}
