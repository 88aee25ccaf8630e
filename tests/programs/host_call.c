// Every thread can have the host call a function with a copy of some data, and gets its result.
// also: clang.O0
#include "check.h"

enum { TEAMS = 2, THREADS = 40, LONGEST = 130 };

#pragma omp begin declare target
unsigned long long __llvm_omp_host_call(void *function, void *data, size_t bytes);
#pragma omp end declare target

static int calls;

// The first byte is the length.
static unsigned long long weigh(void *data) {
  const unsigned char *bytes = data;
  unsigned long long sum = 1ull << 40;
  for (int i = 0; i < bytes[0]; i++) sum += (i + 1) * bytes[i];
  calls++;
  return sum;
}

int main(void) {
  size_t function = (size_t)weigh;
  int callers = 0;
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(callers)
#pragma omp parallel
  if (omp_get_thread_num() % 3 == 0) {
    // Lengths on both sides of the ends of the first two packets, which hold 56 and 64 bytes.
    static const int lengths[] = {1, 55, 56, 57, 120, 121, LONGEST};
    unsigned char data[LONGEST] = {lengths[omp_get_thread_num() % COUNT(lengths)]};
    unsigned long long expected = (1ull << 40) + data[0];
    for (int i = 1; i < data[0]; i++) expected += (i + 1) * (data[i] = i + omp_get_thread_num());
    void *callee = (void *)function;
    ON_DEVICE(CHECK_EQ(__llvm_omp_host_call(callee, data, data[0]), expected));
    add(&callers, 1);
  }
  CHECK(callers > TEAMS);
  CHECK_EQ(calls, callers);
  return report();
}
