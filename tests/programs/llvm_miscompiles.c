// Code that LLVM 22 gets wrong under any runtime, unless devicertl steps in.
#include "check.h"

// The compiler cannot look into this, but the link can, and then moves `v` to the stack.
__attribute__((weak, noinline)) void fill(int *v, int i) {
  for (int k = 0; k < 4; k++) v[k] = i + k;
}

__attribute__((noinline)) static int total(int i) {
  int v[4];
  fill(v, i);
  return v[0] + v[1] + v[2] + v[3];
}

struct located {
  double value;
  long index;
};

// Inlined, this reads its arguments where the caller has them, which may be device memory.
static struct located higher(struct located a, struct located b) {
  return a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b;
}
#pragma omp declare reduction(argmax : struct located : omp_out = higher(omp_out, omp_in)) initializer(omp_priv = {-1, 0})

// No multiple of four bytes.
struct bytes {
  char first[6], last;
};
#pragma omp declare reduction(+ : struct bytes : omp_out.last += omp_in.last, omp_out.first[5] += omp_in.first[5]) initializer(omp_priv = {})

int main(void) {
  struct bytes odd = {}, next = {};
#pragma omp target teams distribute parallel for reduction(+ : odd, next)
  for (int i = 0; i < 100; i++) odd.last++, odd.first[5] += i % 2, next.last--;
  CHECK_EQ(next.last, -100);
  CHECK_EQ(odd.last, 100);
  CHECK_EQ(odd.first[5], 50);

  struct located best = {-1, 0};
#pragma omp target teams distribute parallel for reduction(argmax : best)
  for (int i = 0; i < 200; i++) {
    CHECK_EQ(total(i), 4 * i + 6);
    // This becomes a constant in device memory.
    const int squares[] = {0, 1, 4, 9, 16, 25, 36, 49};
    CHECK_EQ(squares[i % 8], i % 8 * (i % 8));
    best = higher(best, (struct located){i % 77, i});
  }
  CHECK_EQ(best.index, 76);
  return report();
}
