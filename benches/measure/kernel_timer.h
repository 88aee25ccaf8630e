// Kernel time without a profiler.
#pragma once

struct kernel_timer {
  // Launches between `start` and `stop` are timed; `stop` returns their sum in microseconds.
  void (*start)(void);
  double (*stop)(void);
  // Prints the kernels launched since `start`, as JSON objects with commas between them.
  void (*print_kernels)(void);
  // CUDA's runtime library bypasses cuLaunchKernel, so its users bracket their launches themselves.
  void (*before_launch)(void *stream);
  void (*after_launch)(void *stream);
};
