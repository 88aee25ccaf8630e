// What clang parses and then forgets: clauses that a combined directive implies, and some of their parts.
// compile: -fopenmp-version=60
// with: parts/implied_clauses_lib.cpp
#include "cases.h"

enum { N = 100 };

#define OMP(...) PRAGMA(omp __VA_ARGS__)

template <class Number> struct Solver {
  Number last() {
    Number last = 0;
#pragma omp target teams distribute parallel for lastprivate(last) num_teams(2)
    for (int i = 0; i < N; i++) last = i;
    return last;
  }
};

CASE(results_are_mapped) {
  CHECK_EQ(Solver<double>().last(), N - 1);
  int i, mapped, both = 7, found = 0, step = 1, stride = 2, cells[N] = {}, *cell = cells;
  OMP(target parallel for lastprivate(i, mapped, both) firstprivate(both) map(from : mapped) schedule(static, N))
  for (i = 0; i < N; i++) mapped = i, both++;
  CHECK(i == N && mapped == N - 1 && both == 7 + N);
#pragma omp target simd lastprivate(conditional : found) linear(step, cell : stride) map(cells)
  for (int k = 0; k < N / 2; k++) {
    if (k < 9) found = k;
    *cell = 1, cell += stride, step += stride;
  }
  CHECK(found == 8 && step == 1 + N && cells[N - 2] == 1);
}

template <class Number> struct Stepper {
  Number after(int steps) {
    Number place = 2;
#pragma omp target parallel for linear(place : 3) num_threads(8)
    for (int i = 0; i < steps; i++) place += 3;
    return place;
  }
};

CASE(linear_in_a_template) { CHECK_EQ(Stepper<long>().after(N), 2 + 3 * N); }

CASE(taskloop_shares) {
  int hits[N] = {};
#pragma omp target
#pragma omp parallel masked taskloop simd filter(1) grainsize(7) num_threads(4) untied mergeable priority(1) final(0)
  for (int i = 0; i < N; i++) hits[i]++;
  for (int count : hits) CHECK_EQ(count, 1);
}

CASE(mapped_under_default) {
  int value = 3, other = 4, sum = 0;
#pragma omp target map(value, other, sum) nowait
  {
#pragma omp parallel default(firstprivate) shared(sum) num_threads(1)
    sum = ++value + other;
    value *= 2;
  }
#pragma omp taskwait
  CHECK(value == 6 && sum == 8);
}

CASE(nowait_condition) {
  int value = 1, no = load(0, 0);
#pragma omp target nowait(no) map(value)
  value++;
  CHECK_EQ(value, 2);
#pragma omp target parallel num_threads(70) map(value)
  {
#pragma omp for nowait(false)
    for (int i = 0; i < N; i++) add(&value, 1);
    CHECK_EQ(value, 2 + N);
  }
}

CASE(deferred_firstprivate) {
  int out[8], *cells = out, row[20];
  for (int step = 0; step < 8; step++) {
    row[7] = step;
#pragma omp target firstprivate(row) nowait depend(inout : cells) map(from : cells[step : 1])
    cells[step] = row[7];
  }
#pragma omp taskwait
  for (int step = 0; step < 8; step++) CHECK_EQ(out[step], step);
}

CASE(unsigned_counts) {
  long down = 5, seen[13];
  int n = load(13, 13), ran = 0;
  bool any[3] = {};
#pragma omp target parallel for linear(down : -3) reduction(|| : any) num_threads(4)
  for (int i = 113; i >= 114 - n; i--) seen[113 - i] = down, down -= 3, any[1] = true;
  CHECK(seen[1] == 2 && down == -34 && any[1] && !any[0]);
#pragma omp target map(ran, seen)
  {
    long *back = seen + 12;
#pragma omp simd linear(back : -1)
    for (int i = n; i > 0; i--) *back-- = i;
#pragma omp taskloop grainsize(4) shared(ran)
    for (int i = 0; i < n - 13; i += 7) ran++;
  }
  CHECK(seen[0] == 1 && seen[12] == 13 && ran == 0);
}

CASE(allocate_align) {
#pragma omp target
  {
    char a, b, c;
#pragma omp allocate(a) align(256) allocator(omp_default_mem_alloc)
#pragma omp allocate(b) align(128) allocator(omp_thread_mem_alloc)
    CHECK_EQ((long)opaque(&a) % 256 + (long)opaque(&b) % 128, 0);
#pragma omp parallel private(c) allocate(allocator(omp_default_mem_alloc), align(512) : c) num_threads(2)
    CHECK_EQ((long)opaque(&c) % 512, 0);
  }
}

int of_team;
#pragma omp groupprivate(of_team)

CASE(groupprivate_scalar) {
#pragma omp target teams num_teams(3)
#pragma omp parallel num_threads(5)
  {
    OMP(single) of_team = omp_get_team_num();
    CHECK_EQ(of_team, omp_get_team_num());
  }
}

// Exactly the elements (i, j, k) for which `expected` holds come back from the device.
#define UPDATES(clauses, expected)                                                                                     \
  {                                                                                                                    \
    memset(box, 0, sizeof box);                                                                                        \
    OMP(target update clauses) OMP(taskwait) for (int at = 0; at < 72; at++) {                                         \
      int i = at / 24, j = at / 6 % 4, k = at % 6;                                                                     \
      CHECK_EQ(box[i][j][k], expected);                                                                                \
    }                                                                                                                  \
  }

CASE(strided_update) {
  static int box[3][4][6];
  int *flat = box[0][0], n = load(3, 3), (*rows)[6] = box[1];
  for (int at = 0; at < 72; at++) flat[at] = 1;
#pragma omp target data map(to : box)
  {
    UPDATES(from(flat[1 : 3 : 2]), at < 7 && at % 2)
    UPDATES(from(flat[3 : n : n]), at > 0 && at < 10 && at % 3 == 0)
    UPDATES(from(rows[1 : 2][1 : 3]), i == 1 && j >= 1 && j < 3 && k >= 1 && k < 4)
    UPDATES(from(rows[1 : 2][1 : n]) nowait, i == 1 && j >= 1 && j < 3 && k >= 1 && k < 4)
    UPDATES(from(rows[1 : 2][0 : 2 : 3]) nowait, i == 1 && j >= 1 && j < 3 && k % 3 == 0)
    UPDATES(from(box[0 : 2 : 2][1 : 2 : 2][2 : n]), i != 1 && j % 2 && k >= 2 && k < 5)
    UPDATES(from(box[1 : 2][0 : 4][5 : 1]), i > 0 && k == 5)
    UPDATES(from(box[1 : 2][2][1 : 2]), i > 0 && j == 2 && k >= 1 && k < 3)
    UPDATES(from(box[1 : 2][1 : 2][3]), i > 0 && j >= 1 && j < 3 && k == 3)
    UPDATES(from(box[2][1 : 2][1 : 2]), i == 2 && j >= 1 && j < 3 && k >= 1 && k < 3)
    UPDATES(from(box[0 : 2][1 : 2]), i < 2 && j >= 1 && j < 3)
    UPDATES(from(flat[70 : 2], rows[0 : 2][1 : 1]) if (n), at >= 70 || (i == 1 && j < 2 && k == 1))
  }
}

// Each iteration takes a place from a counter that no clause names.
#define TAKES_PLACES(directive, inner, take)                                                                           \
  {                                                                                                                    \
    int places[300] = {}, next = first;                                                                                \
    PRAGMA(omp directive map(places))                                                                                  \
    inner for (int i = 0; i < 300; i++) {                                                                              \
      int mine;                                                                                                        \
      take;                                                                                                            \
      add(&places[mine - first], 1);                                                                                   \
    }                                                                                                                  \
    PRAGMA(omp taskwait)                                                                                               \
    CHECK_EQ(next, first);                                                                                             \
    for (int taken : places) CHECK_EQ(taken, 1);                                                                       \
  }

template <class Number> static Number step(Number *counter) {
  Number old;
#pragma omp atomic capture
  old = (*counter)++;
  return old;
}

static int take_place(int &counter) { return step(&counter); }
int take_place_elsewhere(int &counter);

struct Ticket {
  int &counter;
  explicit Ticket(int &counter) : counter(counter) {}
  int take() { return step(&counter); }
};

template <class Number> static void takes_places(Number first) {
  TAKES_PLACES(target teams distribute parallel for num_teams(3) nowait, , PRAGMA(omp atomic capture) mine = next++)
  TAKES_PLACES(target, PRAGMA(omp teams distribute parallel for num_teams(3)), mine = __atomic_fetch_add(&next, 1, 0))
  TAKES_PLACES(target teams distribute num_teams(3), , PRAGMA(omp atomic capture) mine = next++)
  TAKES_PLACES(target teams distribute parallel for num_teams(3), , mine = take_place(next))
  TAKES_PLACES(target teams distribute parallel for num_teams(3), , mine = take_place_elsewhere(next))
  TAKES_PLACES(target teams distribute parallel for num_teams(3), , mine = Ticket(next).take())
  TAKES_PLACES(target teams distribute num_teams(3), , int *counter = &next; mine = step(counter))
}

CASE(counter_of_the_league) { takes_places(load(7, 7)); }

CASE(last_values_of_dependent_loops) {
  int i = -1, j = -1, k = -1, rows = load(8, 8);
#pragma omp target parallel for collapse(3) lastprivate(i, j, k)
  for (i = 0; i < rows; i++)
    for (j = 0; j < 3; j++)
      for (k = i; k < 12; k++) {}
  CHECK_EQ(i, 8), CHECK_EQ(j, 3), CHECK_EQ(k, 12);
#pragma omp target teams distribute parallel for collapse(2) lastprivate(j) num_teams(2)
  for (i = 0; i < rows; i++)
    for (j = 0; j <= i; j++) {}
  CHECK_EQ(j, 8);
}

static int remainder_of(const void *address, int bytes) {
  volatile unsigned long number = (unsigned long)address;
  return number % bytes;
}

// Recursion keeps the variable globalized.
template <int bytes> static int misaligned_in_calls(int depth) {
  alignas(bytes) char cells[24];
  return remainder_of(cells, bytes) + (depth ? misaligned_in_calls<bytes>(depth - 1) : 0) + remainder_of(cells, bytes);
}

CASE(over_aligned_variables) {
  int misaligned = 0, depth = load(3, 3);
#pragma omp target teams num_teams(2) map(misaligned)
  {
    alignas(128) char of_team[3];
#pragma omp parallel num_threads(3)
    {
      alignas(64) char own[5];
      add(&misaligned, remainder_of(of_team, 128) + remainder_of(own, 64) + misaligned_in_calls<256>(depth));
    }
  }
  CHECK_EQ(misaligned, 0);
}
