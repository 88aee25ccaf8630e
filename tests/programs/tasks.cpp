// Explicit tasks: data environment, dependences, final, untied, undeferred, detached, and their ICVs.
// env: LIBOMPTARGET_STACK_SIZE=16384
#include "check.h"

struct shared {
  int ran, alive;
};

#pragma omp begin declare target
struct Counted {
  int *alive;
  Counted(int *alive) : alive(alive) { add(alive, 1); }
  Counted(const Counted &other) : Counted(other.alive) {}
  ~Counted() { add(alive, -1); }
};

static void data_environment(shared *s) {
  Counted object(&s->alive);
  int copied[20], result = 0;
  for (int i = 0; i < 20; i++) copied[i] = i;
#pragma omp task firstprivate(copied, object) shared(result) priority(3) affinity(copied[0 : 20])
  {
    CHECK(omp_in_explicit_task() && !omp_in_final() && peek(object.alive) >= 2);
    result = copied[19]++;
    add(&s->ran, 1);
  }
#pragma omp taskwait
  CHECK(!omp_in_explicit_task());
  CHECK_EQ(result, 19);
  CHECK_EQ(copied[19], 19);
}

static void dependences() {
  int digits = 0;
  omp_depend_t object;
#pragma omp depobj(object) depend(inout : digits)
#pragma omp task shared(digits) depend(out : digits)
  digits = 1;
#pragma omp task shared(digits) depend(depobj : object)
  digits = digits * 10 + 2;
#pragma omp task shared(digits) depend(mutexinoutset : digits)
  digits = digits * 10 + 3;
#pragma omp task shared(digits) depend(inout : digits) if (0)
  CHECK(omp_in_explicit_task()), digits = digits * 10 + 4;
#pragma omp taskwait depend(in : digits)
#pragma omp depobj(object) destroy
  CHECK_EQ(digits, 1234);
}

static void kinds() {
  int steps = 0;
#pragma omp taskgroup
  {
#pragma omp task final(1) shared(steps)
    {
      CHECK(omp_in_final());
#pragma omp task shared(steps) mergeable
      CHECK(omp_in_final()), add(&steps, 1);
    }
#pragma omp task untied shared(steps)
    {
      add(&steps, 10);
#pragma omp taskyield
      add(&steps, 100);
    }
    omp_event_handle_t event;
#pragma omp task detach(event) shared(steps)
    add(&steps, 1000);
    omp_fulfill_event(event);
  }
  CHECK(!omp_in_final());
  CHECK_EQ(steps, 1111);
}

// ICVs and nestable locks belong to a task, not to the thread that runs it.
static void task_identity() {
  omp_nest_lock_t lock;
  omp_init_nest_lock(&lock);
  omp_set_nest_lock(&lock);
  omp_set_num_threads(3);
#pragma omp task shared(lock)
  {
    CHECK_EQ(omp_test_nest_lock(&lock), 0);
    CHECK_EQ(omp_get_max_threads(), 3);
    omp_set_num_threads(2);
#pragma omp parallel num_threads(1)
    CHECK(!omp_in_explicit_task());
  }
#pragma omp taskwait
  CHECK_EQ(omp_get_max_threads(), 3);
  omp_unset_nest_lock(&lock);
  omp_destroy_nest_lock(&lock);
}

static int fibonacci(int n) {
  if (n < 2) return n;
  int a, b;
#pragma omp task shared(a)
  a = fibonacci(n - 1);
#pragma omp task shared(b)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

static void exercise(shared *s) {
  data_environment(s);
  dependences();
  kinds();
  task_identity();
#pragma omp single
  CHECK_EQ(fibonacci(7), 13);
  // Neighbouring lanes are at different depths.
  const int depth = omp_get_thread_num() % 6;
  CHECK_EQ(fibonacci(depth), depth < 2 ? depth : depth - (depth < 5));
  CHECK_EQ(s->ran, omp_get_num_threads());
  CHECK_EQ(s->alive, 0);
}
#pragma omp end declare target

#include "every_context.h"
