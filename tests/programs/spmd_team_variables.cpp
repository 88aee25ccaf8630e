// A variable that belongs to `target` or `teams` is one for the whole team, also where the kernel is SPMD
// and every thread runs the code around the region.
// also: virtual32.cc.O2
#include "check.h"

enum { TEAMS = 3, THREADS = 70, LARGE = 3000 };

#pragma omp begin declare target
int made, copied, destroyed, handed_in;

struct Counted {
  int value;
  Counted() : value(7) { add(&made, 1); }
  Counted(const Counted &other) : value(other.value) { add(&copied, 1); }
  ~Counted() { add(&destroyed, 1), add(&handed_in, value); }
};

// Each copy owns a block of the heap.
struct Owner {
  int *cell = (int *)omp_calloc(1, sizeof(int), omp_default_mem_alloc);
  ~Owner() { omp_free(cell, omp_default_mem_alloc); }
};

struct alignas(64) Aligned {
  int cells[LARGE];
};

static int &itself(int &variable) { return variable; }
static int noisy() { return add(&made, 1); }
#pragma omp end declare target

// What the device's objects have done since the last call.
static void check_objects(int line, int want_made, int want_copied, int want_handed_in) {
#pragma omp target
  {
    check_at(line, made, want_made);
    check_at(line, copied, want_copied);
    check_at(line, destroyed, want_handed_in ? want_made + want_copied : 0);
    check_at(line, handed_in, want_handed_in);
    made = copied = destroyed = handed_in = 0;
  }
}
#define CHECK_OBJECTS(...) check_objects(__LINE__, __VA_ARGS__)

// Every thread adds 1 to `variable`, which starts as `start`, and then sees the whole team's sum.
#define COUNT_IN(variable, start)                                                                                      \
  {                                                                                                                    \
    PRAGMA(omp atomic) variable += 1;                                                                                  \
    PRAGMA(omp barrier) CHECK_EQ(variable, start + omp_get_num_threads());                                             \
  }

static void scalars() {
  int implicit = 5, got = 0;
#pragma omp target map(from : got)
#pragma omp parallel num_threads(8)
  {
#pragma omp for reduction(+ : implicit)
    for (int i = 0; i < 100; i++) implicit += 1;
    if (omp_get_thread_num() == omp_get_num_threads() - 1) got = implicit;
  }
  CHECK_EQ(got, 105);

  char small = 1;
  double real = 2;
  int unset;
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) firstprivate(small, real) private(unset)
#pragma omp parallel
  {
    COUNT_IN(small, 1)
    COUNT_IN(real, 2)
    int mine = 1000 + omp_get_thread_num();
    if (omp_get_thread_num() == omp_get_num_threads() - 1) unset = mine;
#pragma omp barrier
    CHECK_EQ(unset, 999 + omp_get_num_threads());
  }

  // The write is in a callee, behind a reference, in a lambda, in a nested region, and in a task.
  int a = 1, b = 2, c = 3, d = 4, e = 5;
#pragma omp target
#pragma omp parallel num_threads(THREADS)
  {
    add(&a, 1);
    add(&itself(b), 1);
    [&] { add(&c, 1); }();
#pragma omp parallel
    add(&d, 1);
#pragma omp task shared(e)
    add(&e, 1);
#pragma omp barrier
    CHECK_EQ(a + b + c + d + e, 15 + 5 * omp_get_num_threads());
  }

  int last = -1, step = 0;
#pragma omp target
#pragma omp parallel num_threads(THREADS)
  {
#pragma omp for lastprivate(last) linear(step : 2)
    for (int i = 0; i < 100; i++) last = i, step += 2;
    CHECK_EQ(last + step, 299);
  }
}

static void arrays(int length) {
  int row[3] = {1, 2, 3}, scratch[THREADS], varying[length];
  static Aligned large;
  large.cells[LARGE - 1] = varying[length - 1] = 9;
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) firstprivate(row, large, varying) private(scratch)
#pragma omp parallel
  {
    int me = omp_get_thread_num(), next = (me + 1) % omp_get_num_threads();
    scratch[me] = me + omp_get_team_num();
    COUNT_IN(row[2], 3)
    COUNT_IN(large.cells[LARGE - 1], 9)
    COUNT_IN(varying[length - 1], 9)
    CHECK_EQ(scratch[next], next + omp_get_team_num());
    CHECK_EQ((long)&large % 64, 0);
  }

  // No thread's stack has room for this one.
  static int table[200000];
  table[199999] = 11;
#pragma omp target firstprivate(table)
#pragma omp parallel for num_threads(THREADS)
  for (int i = 0; i < 100; i++) CHECK_EQ(table[199999 - i], i ? 0 : 11);

#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) firstprivate(row) \
    uses_allocators(omp_default_mem_alloc) allocate(omp_default_mem_alloc : row)
#pragma omp parallel
  COUNT_IN(row[1], 2)
}

static void classes() {
  Counted first, pair[2], fresh;
#pragma omp target firstprivate(first, pair) private(fresh)
#pragma omp parallel for num_threads(THREADS)
  for (int i = 0; i < 100; i++) add(&first.value, 1), add(&pair[1].value, 1), add(&fresh.value, 1);
  CHECK_OBJECTS(1, 3, 4 * 7 + 300);

  // The region only reads it, but making it has effects.
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) private(fresh)
#pragma omp parallel
  CHECK_EQ(fresh.value, 7);
  CHECK_OBJECTS(TEAMS, 0, TEAMS * 7);

  Owner owner;
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) private(owner)
#pragma omp parallel
  COUNT_IN(*owner.cell, 0)

  // clang makes a kernel SPMD in spite of variables that nothing names again.
#pragma omp target
  {
    [[maybe_unused]] int unused = noisy();
#pragma omp parallel num_threads(THREADS)
    CHECK_EQ(peek(&made), 1);
  }
  CHECK_OBJECTS(1, 0, 0);
}

static void reductions(int n) {
  int sum = 0, other = 0, bins[4] = {};
#pragma omp target teams reduction(+ : sum, other, bins) num_teams(TEAMS) thread_limit(THREADS)
#pragma omp distribute parallel for reduction(+ : other)
  for (int i = 0; i < n; i++) {
#pragma omp atomic
    sum += 1;
#pragma omp atomic
    bins[i % 4] += 1;
    other += 2;
  }
  CHECK_EQ(sum, n);
  CHECK_EQ(other, 2 * n);
  CHECK_EQ(bins[0] + bins[1] + bins[2] + bins[3], n);

  static long wide[400];
  int most = 0;
  wide[399] = 0;
#pragma omp target teams reduction(+ : wide[2 : 398]) reduction(max : most) num_teams(TEAMS) thread_limit(THREADS)
#pragma omp parallel
  if (omp_get_thread_num() == omp_get_num_threads() - 1) wide[399] += n, most = omp_get_team_num();
  CHECK_EQ(wide[399], TEAMS * n);
  CHECK_EQ(most, TEAMS - 1);
}

// The code around the region reads a variable that the team shares.
static void loop_bounds(int n) {
  struct {
    int trips, done;
  } work = {n, 0};
  int most = 0;
#pragma omp target teams num_teams(1) thread_limit(THREADS) firstprivate(work) map(most)
#pragma omp distribute parallel for
  for (int i = 0; i < work.trips; i++)
    if (add(&work.done, 1) == n - 1) most = n;
  CHECK_EQ(most, n);
}

int main() {
  scalars();
  arrays(37);
  classes();
  for (int n : (int[]){0, 1, 1000}) reductions(n), loop_bounds(n);
  return report();
}
