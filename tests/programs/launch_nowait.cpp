// Queued nowait regions keep the order of their dependences, and are over wherever OpenMP says so.
// The cells are pinned host memory, so the host sees at once what a region has and has not done.
// env: DEVICERTL_LAUNCH=fast
// only: nvidia
// prints: device 1, host 2
#include "check.h"
#include <random>

extern "C" void *llvm_omp_target_alloc_host(size_t, int);

enum { CELLS = 6, LARGE = 40000 };
static unsigned *cells;
static int delay;

#pragma omp declare target
static void mix(volatile unsigned *cells, int to, int from, int step, int delay) {
  unsigned value = cells[from];
  for (int i = 0; i < delay; i++) value = cells[from];
  cells[to] = cells[to] * 3 + value + step;
}
#pragma omp end declare target

#define DEPEND depend(inout : c[to]) depend(in : c[from])

static void queued(int to, int from, int step, int device = 0, bool offloads = true) {
  unsigned *c = cells;
  int wait = delay;
#pragma omp target is_device_ptr(c) DEPEND nowait device(device) if (offloads)
  mix(c, to, from, step, wait);
}

// One directive that copies little at some times and much at others.
static void copying(int to, int from, int step, int count) {
  static int little[10], much[LARGE];
  unsigned *c = cells;
  int *source = count == LARGE ? much : little;
#pragma omp target is_device_ptr(c) DEPEND nowait map(to : source[0 : count])
  mix(c, to, from, step + source[count - 1], 0);
}

static void start(int kind, int to, int from, int step) {
  unsigned *c = cells;
  switch (kind) {
  case 0:
#pragma omp task DEPEND
    mix(c, to, from, step, 0);
    break;
  case 1: {
#pragma omp taskwait DEPEND
    mix(c, to, from, step, 0);
    break;
  }
  case 2:
#pragma omp target is_device_ptr(c) DEPEND
    mix(c, to, from, step, 0);
    break;
  case 3:
#pragma omp task depend(mutexinoutset : c[to]) depend(in : c[from]) if (0)
    mix(c, to, from, step, 0);
    break;
  case 4: return queued(to, from, step, 0, false);
  case 5: return queued(to, from, step, omp_get_initial_device());
  case 6: return copying(to, from, step, LARGE);
  case 7:
  case 8: return copying(to, from, step, 10);
  default: return queued(to, from, step, step % omp_get_num_devices());
  }
}

// Rounds with only the later kinds never leave the queues.
static void run_random_graphs() {
  std::mt19937 random(1);
  for (int round = 0; round < 24; round++) {
    unsigned want[CELLS];
    for (int i = 0; i < CELLS; i++) cells[i] = want[i] = i;
    int first_kind = (int[]){9, 7, 4, 1, 0, 9}[round % 6];
    for (int step = 0; step < 60; step++) {
      int to = random() % CELLS, from = (to + 1 + random() % (CELLS - 1)) % CELLS;
      start(first_kind + random() % 20, to, from, step);
      mix(want, to, from, step, 0);
    }
#pragma omp taskwait
    for (int i = 0; i < CELLS; i++) CHECK_EQ(cells[i], want[i]);
  }
}

static void wait_in_every_way() {
  unsigned *c = cells;
  c[0] = 0, c[1] = 1;
#pragma omp taskgroup
  queued(0, 1, 0);
  CHECK_EQ(c[0], 1);
  queued(0, 1, 0);
#pragma omp barrier
  CHECK_EQ(c[0], 4);
  queued(0, 1, 0);
#pragma omp task depend(inout : omp_all_memory)
  CHECK_EQ(c[0], 13);
#pragma omp taskwait
#pragma omp parallel num_threads(2)
#pragma omp single
  queued(0, 1, 0);
  CHECK_EQ(c[0], 40);
  // The region must not start before this thread has gone on to fulfil the event.
  omp_event_handle_t event;
#pragma omp task detach(event) depend(out : c[1])
  c[1] = 2;
  for (int i = 0; i < 50; i++) queued(2, 1, 0);
  queued(0, 1, 0);
  c[1] = 5;
  omp_fulfill_event(event);
#pragma omp taskwait
  CHECK_EQ(c[0], 125);
}

struct Counted {
  static inline int alive;
  int values[20];
  Counted() { count(1); }
  Counted(const Counted &other) {
    for (int i = 0; i < 20; i++) values[i] = other.values[i];
    count(1);
  }
  ~Counted() { count(-1); }
  static void count(int change) {
#if !defined(__NVPTX__)
    __atomic_fetch_add(&alive, change, __ATOMIC_RELAXED);
#endif
  }
};

// Each region's row and reduction buffer are freed, as libomptarget sees it, while it is still queued.
static void keep_each_regions_memory() {
  enum { CHAINS = 3, STEPS = 30 };
  long sums[CHAINS] = {};
  int rows[STEPS][20];
#pragma omp target enter data map(to : sums) nowait depend(out : sums[0], sums[1], sums[2])
  for (int step = 0; step < STEPS; step++) {
    int chain = step % CHAINS, *values = rows[step];
    for (int &value : rows[step]) value = step;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(32) nowait \
    map(to : values[0 : 20]) reduction(+ : sums[chain : 1]) map(alloc : sums) depend(inout : sums[chain])
    for (int i = 0; i < 20; i++) sums[chain] += values[i];
  }
#pragma omp target exit data map(from : sums) nowait depend(in : sums[0], sums[1], sums[2])
#pragma omp taskwait
  for (int chain = 0; chain < CHAINS; chain++) CHECK_EQ(sums[chain], 20 * (135 + 10 * chain));
}

// Whichever of the region and the `exit data` ends last copies the value back.
static void hold_a_reference() {
  for (int round = 0; round < 3; round++) {
    int x = 1, wait = delay;
    unsigned *c = cells;
#pragma omp target enter data map(to : x)
#pragma omp target map(tofrom : x) is_device_ptr(c) nowait
    {
      mix(c, 0, 1, 0, wait);
      x++;
    }
#pragma omp target exit data map(from : x)
#pragma omp taskwait
    CHECK_EQ(x, 2);
  }
}

static void destroy_private_copies_and_print() {
  {
    Counted counted;
    counted.values[7] = 1;
#pragma omp target firstprivate(counted) nowait
    printf("device %d, ", counted.values[7]);
#pragma omp taskwait
    printf("host 2\n");
  }
  CHECK_EQ(Counted::alive, 0);
}

int main() {
  delay = load(1, 40);
  cells = static_cast<unsigned *>(llvm_omp_target_alloc_host(CELLS * sizeof *cells, 0));
  run_random_graphs();
  wait_in_every_way();
  keep_each_regions_memory();
  hold_a_reference();
  destroy_private_copies_and_print();
  return report();
}
