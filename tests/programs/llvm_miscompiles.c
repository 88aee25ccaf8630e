// Code that LLVM 22 gets wrong under any runtime, unless devicertl steps in.
// compile: -Wno-atomic-alignment -latomic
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

// Each of these reads what its previous call stored.
static int has_changed(int *last, int is_first, int value) {
  int result = is_first || *last != value;
  return *last = value, result;
}

static void add_step(double *last, double *sum, int is_first, double value) {
  if (!is_first) *sum += value - *last;
  *last = value;
}

static int distance(const char **last, int is_first, const char *place) {
  int result = is_first ? 0 : place - *last;
  return *last = place, result;
}

static void values_of_earlier_calls(int rounds) {
#pragma omp target parallel num_threads(2)
  {
    int last_number, changes = 0, way = 0;
    double last_real, sum = 0;
    const char *last_place, *text = "ten letters";
    for (int i = 0; i < rounds; i++) {
      changes += has_changed(&last_number, i == 0, i / 2);
      add_step(&last_real, &sum, i == 0, i * i);
      way += distance(&last_place, i == 0, text + i);
    }
    CHECK_EQ(changes, 5), CHECK_EQ(sum, 81), CHECK_EQ(way, 9);
  }
}

int main(void) {
  values_of_earlier_calls(load(10, 10));
  struct bytes odd = {}, next = {};
#pragma omp target teams distribute parallel for reduction(+ : odd, next)
  for (int i = 0; i < 100; i++) odd.last++, odd.first[5] += i % 2, next.last--;
  CHECK_EQ(next.last, -100);
  CHECK_EQ(odd.last, 100);
  CHECK_EQ(odd.first[5], 50);

  // In a team's record, the array follows a `short`.
  short least = 100;
  _Complex float turns[3] = {1, 1, 1};
#pragma omp target teams distribute parallel for reduction(min : least) reduction(* : turns) num_teams(5) thread_limit(1)
  for (int i = 0; i < 6; i++) least = i < least ? i : least, turns[i % 3] *= 2 * __builtin_complex(0.f, 1.f);
  CHECK_EQ(least, 0), CHECK_EQ(__real__ turns[2], -4);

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
