// The measuring loop that every benchmark program shares, in C, CUDA or Rust.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Waits until the harness gives this program the GPU for the case `name`. False once the case is over.
bool bench_turn(const char *name);
// Starts the clock for one call. False once the turn has enough samples.
bool bench_start(void);
// Stops the clock. The `size` bytes at `result` should be the same after every call of a case.
void bench_stop(const void *result, size_t size);
// Ends the turn and sends its samples to the harness.
void bench_report(bool correct);

#ifdef __cplusplus
}
#endif

// A call that fills device memory, which is poisoned before each turn and checked after it.
#define MEASURE(name, poison, call, correct)                                   \
  while (bench_turn(name)) {                                                   \
    poison;                                                                    \
    while (bench_start()) {                                                    \
      call;                                                                    \
      bench_stop(NULL, 0);                                                     \
    }                                                                          \
    bench_report(correct);                                                     \
  }

// A call that returns `result` to the host, where it is checked every time.
#define MEASURE_RESULT(name, result, call, correct)                            \
  while (bench_turn(name)) {                                                   \
    bool correct_ = true;                                                      \
    while (bench_start()) {                                                    \
      result = call;                                                           \
      bench_stop(&result, sizeof result);                                      \
      correct_ &= (correct);                                                   \
    }                                                                          \
    bench_report(correct_);                                                    \
  }
