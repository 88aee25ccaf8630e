// Built as libcuda.so, the name that libomptarget and liboffload open. It defines the functions that launch,
// and every other look-up falls through to the real driver, libcuda.so.1, on which it depends.
//
// The stream is held at a gate while the events and the launch are queued behind it, so the time
// that the host takes to launch is not counted.
#include "kernel_timer.h"
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

int cuStreamGetCtx(void *stream, void **context);
int cuCtxSetCurrent(void *context);
int cuEventCreate(void **event, unsigned flags);
int cuEventRecord(void *event, void *stream);
int cuEventSynchronize(void *event);
int cuEventElapsedTime(float *ms, void *from, void *to);
int cuMemHostAlloc(void **memory, size_t bytes, unsigned flags);
int cuStreamWaitValue32_v2(void *stream, volatile void *address, unsigned at_least, unsigned flags);
int cuFuncGetAttribute(int *value, int attribute, void *function);
int cuFuncGetName(const char **name, void *function);

enum { HOST_ALLOC_DEVICE_MAP = 2 };
enum { SHARED_BYTES = 1, LOCAL_BYTES = 3, REGISTERS = 4 };
enum { MAX_KERNELS = 16 };

#define CHECK(call)                                                            \
  do {                                                                         \
    int status = call;                                                         \
    if (status) {                                                              \
      fprintf(stderr, "kernel timer: %s gave CUDA error %d\n", #call, status); \
      _Exit(1);                                                                \
    }                                                                          \
  } while (0)

static bool timing;
static double total_us;
static volatile unsigned *gate;
static void *idle, *began, *ended;
static struct launch {
  void *function;
  unsigned teams, threads, dynamic_shared;
} launches[MAX_KERNELS];
static int launch_count;

static void start(void) {
  timing = true;
  total_us = 0;
  launch_count = 0;
}

static double stop(void) {
  timing = false;
  return total_us;
}

static void before_launch(void *stream) {
  if (!timing) return;
  if (!gate) {
    // libomp's helper threads launch `nowait` regions without a current context.
    void *context;
    CHECK(cuStreamGetCtx(stream, &context));
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuMemHostAlloc((void **)&gate, sizeof *gate, HOST_ALLOC_DEVICE_MAP));
    *gate = 0;
    CHECK(cuEventCreate(&idle, 0));
    CHECK(cuEventCreate(&began, 0));
    CHECK(cuEventCreate(&ended, 0));
  }
  CHECK(cuStreamWaitValue32_v2(stream, gate, *gate + 1, 0));
  CHECK(cuEventRecord(idle, stream));
  CHECK(cuEventRecord(began, stream));
}

static void after_launch(void *stream) {
  if (!timing) return;
  CHECK(cuEventRecord(ended, stream));
  *gate += 1;
  CHECK(cuEventSynchronize(ended));
  // Two events with nothing between them show what the events themselves cost.
  float events_ms, kernel_ms;
  CHECK(cuEventElapsedTime(&events_ms, idle, began));
  CHECK(cuEventElapsedTime(&kernel_ms, began, ended));
  total_us += (kernel_ms - events_ms) * 1e3;
}

static void remember(struct launch launch) {
  for (int i = 0; i < launch_count; i++)
    if (launches[i].function == launch.function) return;
  if (launch_count == MAX_KERNELS) {
    fprintf(stderr, "kernel timer: a call launched more than %d different kernels\n", MAX_KERNELS);
    _Exit(1);
  }
  launches[launch_count++] = launch;
}

static int attribute(void *function, int which) {
  int value;
  CHECK(cuFuncGetAttribute(&value, which, function));
  return value;
}

static void print_kernels(void) {
  for (int i = 0; i < launch_count; i++) {
    struct launch l = launches[i];
    const char *name;
    CHECK(cuFuncGetName(&name, l.function));
    printf("%s{\"name\":\"%s\",\"teams\":%u,\"threads\":%u,\"registers\":%d,\"shared_bytes\":%u,\"stack_bytes\":%d}",
           i ? "," : "", name, l.teams, l.threads, attribute(l.function, REGISTERS),
           attribute(l.function, SHARED_BYTES) + l.dynamic_shared, attribute(l.function, LOCAL_BYTES));
  }
}

const struct kernel_timer kernel_timer = {start, stop, print_kernels, before_launch, after_launch};

int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **parameters,
                   void **extra) {
  static __typeof__(cuLaunchKernel) *launch;
  if (!launch) launch = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuLaunchKernel");
  if (timing) remember((struct launch){function, grid_x * grid_y * grid_z, block_x * block_y * block_z, shared});
  before_launch(stream);
  int status = launch(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream, parameters, extra);
  after_launch(stream);
  return status;
}

struct configuration {
  unsigned grid[3], block[3], shared;
  void *stream, *attributes;
};

// LLVM 23 launches with this, and always gives attributes. The launch library's copying kernel gives none.
int cuLaunchKernelEx(const struct configuration *it, void *function, void **parameters, void **extra) {
  static __typeof__(cuLaunchKernelEx) *launch;
  if (!launch) launch = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuLaunchKernelEx");
  if (!it->attributes) return launch(it, function, parameters, extra);
  const unsigned *grid = it->grid, *block = it->block;
  if (timing) remember((struct launch){function, grid[0] * grid[1] * grid[2], block[0] * block[1] * block[2], it->shared});
  before_launch(it->stream);
  int status = launch(it, function, parameters, extra);
  after_launch(it->stream);
  return status;
}
