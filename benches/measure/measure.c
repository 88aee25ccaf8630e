// Takes samples, in turns that the harness grants.
//
// A program prints {"case":NAME} and reads bytes: 'y' asks for a turn, which ends with a line of
// samples, and 'n' ends the case. With nothing on standard input it takes one turn at each case.
#define _GNU_SOURCE
#include "measure.h"
#include "kernel_timer.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_SAMPLES = 9 };
static const double WARM_UP_US = 2e3, PHASE_US = 40e3;

// The kernel timer stalls the stream, so whole calls are timed apart from kernels.
static enum { WARM_UP, CALLS, KERNELS, DONE } phase;
static struct samples {
  double us[MAX_SAMPLES];
  int count;
} calls, kernels;
static double phase_began, call_began;

static const struct kernel_timer *timer;
static int turns;
static void *first_result;
static bool same_bits;

static double now_us(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

static void enter(int next) {
  phase = next;
  phase_began = now_us();
}

// Null where the program does not run on the CUDA driver through kernel_timer.c.
static const struct kernel_timer *find_timer(void) {
  void *driver = dlopen("libcuda.so", RTLD_LAZY | RTLD_NOLOAD);
  return driver ? dlsym(driver, "kernel_timer") : NULL;
}

bool bench_turn(const char *name) {
  if (turns == 0) {
    printf("{\"case\":\"%s\"}\n", name);
    fflush(stdout);
    free(first_result);
    first_result = NULL;
    same_bits = true;
  }
  int order = getchar();
  if (order != 'y' && (order != EOF || turns > 0)) {
    turns = 0;
    return false;
  }
  turns++;
  calls.count = kernels.count = 0;
  enter(WARM_UP);
  return true;
}

bool bench_start(void) {
  if (phase == KERNELS) timer->start();
  call_began = now_us();
  return phase != DONE;
}

// Adds a sample, and says whether the phase has enough of them.
static bool add(struct samples *samples, double us) {
  samples->us[samples->count++] = us;
  return samples->count == MAX_SAMPLES || now_us() - phase_began > PHASE_US;
}

void bench_stop(const void *result, size_t size) {
  double ended = now_us();
  if (phase == WARM_UP) {
    timer = find_timer();
    if (ended - phase_began > WARM_UP_US) enter(CALLS);
  } else if (phase == CALLS) {
    if (add(&calls, ended - call_began)) enter(timer ? KERNELS : DONE);
  } else if (add(&kernels, timer->stop())) {
    enter(DONE);
  }
  if (size == 0) return;
  if (!first_result) first_result = memcpy(malloc(size), result, size);
  same_bits &= memcmp(first_result, result, size) == 0;
}

static void print_samples(const char *key, const struct samples *samples) {
  printf("\"%s\":[", key);
  for (int i = 0; i < samples->count; i++) printf("%s%.3f", i ? "," : "", samples->us[i]);
  printf("],");
}

void bench_report(bool correct) {
  printf("{\"turn\":{");
  print_samples("call_us", &calls);
  print_samples("kernel_us", &kernels);
  printf("\"kernels\":[");
  if (timer) timer->print_kernels();
  const char *bits = !first_result ? "null" : same_bits ? "true" : "false";
  printf("],\"correct\":%s,\"same_bits\":%s}}\n", correct ? "true" : "false", bits);
  fflush(stdout);
}
