// How taskloop splits its iterations, and reductions over tasks in each of their forms.
// env: LIBOMPTARGET_STACK_SIZE=8192
#include "tally.h"

struct shared {
  int hits[MAX_TRIPS], length[MAX_TRIPS];
  long total;
  void task_modifier();
};

#pragma omp begin declare target
// Each task has its own copy of `first`, so length[first] becomes the size of that task.
#define SPLIT(...)                                                                                                     \
  PRAGMA(omp taskloop firstprivate(first) lastprivate(last) __VA_ARGS__)                                               \
  for (long i = 300; i > 0; i -= 3) {                                                                                  \
    last = (300 - i) / 3;                                                                                              \
    if (first < 0) first = last;                                                                                       \
    s->length[first]++;                                                                                                \
    add(&s->hits[last], 1);                                                                                            \
  }                                                                                                                    \
  CHECK_EQ(last, 99);

// Returns the number of tasks. All but the last hold `least` to `most` iterations.
static int count_tasks(shared *s, int least, int most) {
  int tasks = 0;
  for (int i = 0; i < 100; i++) {
    int length = s->length[i];
    s->length[i] = 0;
    tasks += length > 0;
    if (length) CHECK(length <= most && (length >= least || i + length == 100));
  }
  return tasks;
}

static void splits(shared *s, int none) {
  int first = -1, last = -1;
  SPLIT(grainsize(7))
  CHECK(count_tasks(s, 7, 13) <= 14);
  SPLIT(grainsize(strict : 7))
  CHECK_EQ(count_tasks(s, 7, 7), 15);
  SPLIT(num_tasks(6))
  CHECK_EQ(count_tasks(s, 1, 95), 6);
  SPLIT(num_tasks(500) if (0))
  CHECK_EQ(count_tasks(s, 1, 1), 100);
#pragma omp taskloop nogroup
  for (unsigned i = 0; i < 100; i++) add(&s->hits[i], 1);
#pragma omp taskloop
  for (int i = 0; i < none; i++) add(&s->hits[i], 1);
#pragma omp taskwait
}

static void reductions_in_one_thread() {
  long sum = 1;
  int most = 3, bins[3] = {0};
#pragma omp taskgroup task_reduction(+ : sum, bins) task_reduction(max : most)
  for (int i = 0; i < 6; i++) {
#pragma omp task in_reduction(+ : sum, bins) in_reduction(max : most)
    {
      sum += i, bins[i % 3]++, most = i > most ? i : most;
#pragma omp task in_reduction(+ : sum)
      sum += 100;
    }
  }
  CHECK_EQ(sum, 616);
  CHECK_EQ(most, 5);
  CHECK_EQ(bins[0] * bins[1] * bins[2], 8);
#pragma omp taskloop reduction(* : sum) num_tasks(3)
  for (int i = 1; i <= 5; i++) sum *= i;
  CHECK_EQ(sum, 616 * 120);
}

void shared::task_modifier() {
#pragma omp for reduction(task, + : total)
  for (int i = 0; i < 50; i++) {
    total += 1;
#pragma omp task in_reduction(+ : total)
    total += 100;
  }
  CHECK_EQ(total, 5050);
}

static void exercise(shared *s) {
#pragma omp single
  splits(s, s->total);
  CHECK_TALLY(s->hits, 100, 5);
  reductions_in_one_thread();
  s->task_modifier();
}
#pragma omp end declare target

#include "every_context.h"
