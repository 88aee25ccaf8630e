// The constructs other than loops and their clauses, where no other program tests them.
// compile: -fopenmp-version=60
#include "cases.h"

enum { N = 100, THREADS = 40 };

#define OMP(...) PRAGMA(omp __VA_ARGS__)

CASE(conditions) {
  int no = load(0, 0), threads = 0, on_host = 0;
#pragma omp target parallel if (parallel : no) map(threads)
  add(&threads, 1);
#pragma omp target teams distribute parallel for if (parallel : no) num_teams(2) map(threads)
  for (int i = 0; i < N; i++) add(&threads, omp_get_num_threads());
  CHECK_EQ(threads, 1 + N);
#pragma omp target if (no) map(on_host)
  on_host = omp_is_initial_device();
  CHECK(on_host);
}

CASE(shapes) {
  int teams = 0, limit = 0, threads = 0, asked = load(5, 5);
#pragma omp target teams num_teams(asked) thread_limit(asked + 2) map(teams, limit, threads)
#pragma omp parallel num_threads(50) proc_bind(spread)
  if (omp_get_team_num() + omp_get_thread_num() == 0)
    teams = omp_get_num_teams(), limit = omp_get_thread_limit(), threads = omp_get_num_threads();
  CHECK(teams == 5 && limit <= 7 && threads <= 7);
#pragma omp target thread_limit(asked) map(threads)
  {
    opaque(nullptr);
#pragma omp parallel
#pragma omp single
    threads = omp_get_num_threads();
  }
  CHECK(threads <= 5);
}

CASE(defaults) {
  int total = 0;
#pragma omp target map(total)
  {
    int value = 3;
#pragma omp parallel default(firstprivate) shared(total) num_threads(THREADS)
    value++, add(&total, value == 4 ? 0 : 1);
#pragma omp parallel default(private) num_threads(THREADS)
    value = 9;
#pragma omp parallel default(none) shared(value) num_threads(1)
    value++;
    CHECK_EQ(value, 4);
  }
  CHECK_EQ(total, 0);
}

CASE(sections) {
  int sum = 1, last = 0, first = 5;
#pragma omp target map(sum, last)
#pragma omp parallel sections reduction(+ : sum) lastprivate(last) firstprivate(first) num_threads(THREADS)
  {
    OMP(section) sum += first, last = 1;
    OMP(section) sum += 2, last = 2;
    OMP(section) sum += 3, last = 3;
  }
  CHECK_EQ(sum * 10 + last, 113);
}

CASE(scope) {
  int sum = 0, own = 2, threads;
#pragma omp target parallel num_threads(THREADS) map(sum, own, threads)
  {
#pragma omp scope reduction(+ : sum) firstprivate(own)
    sum += own++;
    CHECK_EQ(sum, 2 * omp_get_num_threads());
#pragma omp scope private(own) nowait
    own = 0;
  }
  CHECK_EQ(own, 2);
}

CASE(masked) {
  int who = -1, count = 0;
#pragma omp target map(who, count)
  {
#pragma omp parallel masked filter(3) num_threads(THREADS)
    who = omp_get_thread_num();
#pragma omp parallel master reduction(+ : count) num_threads(THREADS)
    count++;
  }
  CHECK_EQ(who * 10 + count, 31);
}

CASE(atomics) {
  struct {
    char byte;
    short half;
    float product;
    double least;
    long most, swapped;
    int wins, shifted, weak;
  } at = {0, 0, 1, 99, 0, 0, 0, 1, 0};
#pragma omp target parallel for num_threads(THREADS)
  for (int i = 0; i < 20; i++) {
    int won, old;
    OMP(atomic hint(omp_sync_hint_contended)) at.byte++;
    OMP(atomic relaxed) at.half -= 2;
    OMP(atomic) at.product *= 2;
    OMP(atomic seq_cst) at.shifted <<= 1;
    OMP(atomic compare) if (at.least > double(i)) { at.least = double(i); }
    OMP(atomic compare) at.most = at.most < long(i) ? long(i) : at.most;
    OMP(atomic compare capture fail(relaxed)) { won = at.swapped == 0L; if (won) { at.swapped = 7L; } }
    OMP(atomic compare capture weak) { old = at.weak; if (at.weak == 0) { at.weak = 1; } }
    add(&at.wins, won);
    CHECK(old == 0 || old == 1);
    OMP(flush acq_rel)
  }
  CHECK(at.byte == 20 && at.half == -40 && at.product == 1 << 20 && at.shifted == 1 << 20);
  CHECK(at.least == 0 && at.most == 19 && at.swapped == 7 && at.wins == 1);
}

CASE(dependences) {
  int value = 1, cells[3] = {};
#pragma omp target map(value)
#pragma omp parallel num_threads(THREADS)
#pragma omp single
  {
    OMP(task depend(iterator(i = 0 : 3), out : cells[i]) threadset(omp_team)) cells[2] = 2;
    OMP(task depend(mutexinoutset : value) depend(in : cells[2])) value *= cells[2];
    OMP(task depend(inout : omp_all_memory)) value += 1;
    OMP(taskyield)
    OMP(taskwait depend(in : value))
    CHECK_EQ(value, 3);
  }
}

CASE(depobj) {
  int value = 1;
#pragma omp target map(value)
  {
    omp_depend_t object;
    OMP(depobj(object) depend(inout : value))
    OMP(task depend(depobj : object) shared(value)) value *= 2;
    OMP(depobj(object) update(in))
    OMP(taskwait)
  }
  CHECK_EQ(value, 2);
}

#pragma omp begin declare target
static int on_gpu() { return 2; }
#pragma omp declare variant(on_gpu) match(device = {kind(gpu)})
static int anywhere() { return 1; }
#pragma omp declare simd uniform(step) notinbranch
static int advance(int value, int step) { return value + step; }
#pragma omp end declare target

CASE(variants) {
  int got = 0;
#pragma omp target map(got)
  {
#pragma omp assume holds(got == 0) no_parallelism
    got = advance(anywhere(), 10);
#pragma omp nothing
#pragma omp metadirective when(device = {kind(gpu)} : parallel num_threads(3)) otherwise(nothing)
    add(&got, 100);
  }
  CHECK_EQ(got, 312);
}

int triple(int value) { return 3 * value; }
#pragma omp declare target enter(triple) indirect
int linked[2] = {1, 2}, entered = 4;
#pragma omp declare target link(linked)
#pragma omp declare target enter(entered) device_type(any)

CASE(declare_target) {
  int (*function)(int) = triple, got = 0;
  linked[1] = 5;
#pragma omp target map(got, linked) firstprivate(function)
  got = function(linked[1] + entered);
  CHECK_EQ(got, 27);
}

struct Vector {
  int length, *cells;
};
#pragma omp declare mapper(Vector v) map(v, v.cells[0 : v.length])

CASE(mapping) {
  int cells[4] = {1, 2, 3, 4}, scalar = 1, *pointer = cells;
  static Vector vector = {4, cells};
#pragma omp target defaultmap(tofrom : scalar) map(vector)
  scalar += vector.cells[3]++;
  CHECK_EQ(scalar + cells[3], 10);
#pragma omp target enter data map(to : cells)
  cells[0] = 10;
#pragma omp target map(always, close, present, tofrom : cells)
  cells[0]++;
#pragma omp target data use_device_ptr(pointer)
#pragma omp target is_device_ptr(pointer)
  pointer[1] = 20;
#pragma omp target data use_device_addr(cells)
#pragma omp target has_device_addr(cells) device(device_num : omp_get_default_device())
  cells[2] = 30;
#pragma omp target update from(cells[1 : 2])
#pragma omp target exit data map(delete : cells)
  CHECK_EQ(cells[0] + cells[1] + cells[2], 61);
}

CASE(deferred) {
  int value = 1, sum = 0;
#pragma omp target nowait depend(out : value) map(value)
  value += 1;
#pragma omp target nowait depend(inout : value) map(value)
  value *= 3;
#pragma omp taskwait
  CHECK_EQ(value, 6);
}

CASE(in_reduction) {
  int sum = 0;
#pragma omp taskgroup task_reduction(+ : sum)
  {
#pragma omp target in_reduction(+ : sum)
    sum += 2;
#pragma omp task in_reduction(+ : sum)
    sum += 3;
  }
  CHECK_EQ(sum, 5);
}

#define BY_REFERENCE(...)                                                                                              \
  {                                                                                                                    \
    int cells[N] = {}, *pointer = cells, step = 3;                                                                     \
    auto body = [&](int i) { pointer[i] += step; };                                                                    \
    OMP(target data map(cells)) __VA_ARGS__ for (int i = 0; i < N; i++) body(i);                                       \
    for (int cell : cells) CHECK_EQ(cell, 3);                                                                          \
  }

CASE(lambdas) {
  BY_REFERENCE(OMP(target teams distribute parallel for))
  BY_REFERENCE(OMP(target parallel for))
  BY_REFERENCE(OMP(target teams distribute))
  BY_REFERENCE(OMP(target))
}

struct Shape {
  virtual int sides() const { return 0; }
};
struct Square : Shape {
  int sides() const override { return 4; }
};

CASE(virtual_on_device) {
#pragma omp target
  {
    Square square;
    CHECK_EQ(((Shape *)opaque(&square))->sides(), 4);
  }
}

CASE(virtual_mapped) {
  Square square;
  Shape *shape = &square;
#pragma omp target map(square)
  CHECK_EQ(shape->sides(), 4);
}

CASE(teams_private) {
  int own = 1, row[2] = {1, 2};
#pragma omp target map(own, row)
#pragma omp teams num_teams(4) firstprivate(own, row)
  {
    own += omp_get_team_num(), row[1] += own;
    CHECK_EQ(row[1], 3 + omp_get_team_num());
  }
  CHECK_EQ(own + row[1], 3);
}
