// A function that has an `alloca` and needs every register, for which ptxas 13.0 writes a wrong prologue.
#include "check.h"

#define TWO(each, n) each(n##0) each(n##1)
#define EIGHT(each, n) TWO(each, n##0) TWO(each, n##1) TWO(each, n##2) TWO(each, n##3)
#define THIRTY_TWO(each, n) EIGHT(each, n##0) EIGHT(each, n##1) EIGHT(each, n##2) EIGHT(each, n##3)
#define ALL(each) THIRTY_TWO(each, 1) THIRTY_TWO(each, 2) THIRTY_TWO(each, 3) THIRTY_TWO(each, 4) THIRTY_TWO(each, 5)
#define LOAD(n) *source + (
#define CLOSE(n) )

#pragma omp begin declare target
__attribute__((noinline)) static long fill(volatile long *items, int count) {
  for (int i = 0; i < count; i++) items[i] = i;
  return items[count - 1];
}

// Each load's value is held until the innermost call has returned.
__attribute__((noinline)) static long crowded(volatile long *source, int count) {
  long *items = __builtin_alloca(count * sizeof *items);
  long sum = 0;
  for (int round = 0; round <= count % 3; round++)
    if (count % 2) sum += ALL(LOAD) fill(items, count) ALL(CLOSE);
  return sum + fill(items, 1);
}
#pragma omp end declare target

int main(void) {
  long one = 1, results[64];
#pragma omp target parallel for map(one) map(from : results)
  for (int i = 0; i < 64; i++) results[i] = crowded(&one, i + 1);
  for (int i = 0; i < 64; i++) CHECK_EQ(results[i], i % 2 ? 0 : (160 + i) * ((i + 1) % 3 + 1));
  return report();
}
