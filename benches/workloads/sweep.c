// Reductions of other sizes, team sizes, types and operators than the headline's.
#include "bench.h"
enum { LARGEST = 28, USUAL = 24 };
#define PRAGMA(...) _Pragma(#__VA_ARGS__)

// Tenths are not exact in binary, so these sums show whether the order of additions repeats.
static double sum(double *a, int n) {
  double r = 0;
#pragma omp target teams distribute parallel for reduction(+ : r) is_device_ptr(a)
  for (int i = 0; i < n; i++) r += 0.1 * a[i];
  return r;
}

static double sum_in_teams_of(int threads, double *a, int n) {
  double r = 0;
#pragma omp target teams distribute parallel for reduction(+ : r) thread_limit(threads) is_device_ptr(a)
  for (int i = 0; i < n; i++) r += 0.1 * a[i];
  return r;
}

static double expected_sum(int n) {
  long r = 0;
  for (int i = 0; i < n; i++) r += sample(1, i);
  return 0.1 * r;
}

struct located {
  double value;
  long index;
};
static struct located higher(const struct located *a, double value, long index) {
  return a->value > value || (a->value == value && a->index < index) ? *a : (struct located){value, index};
}
#pragma omp declare reduction(argmax : struct located : omp_out = higher(&omp_out, omp_in.value, omp_in.index)) initializer(omp_priv = {-1, 0})

// Defines `name`, which measures the reduction `step` over each element `x` against a serial loop.
#define REDUCTION(name, type, serial_type, operator, start, step, correct)     \
  static type name##_on_device(double *a, int n) {                             \
    type r = start;                                                            \
    PRAGMA(omp target teams distribute parallel for reduction(operator : r) is_device_ptr(a)) \
    for (int i = 0; i < n; i++) {                                              \
      double x = a[i];                                                         \
      step;                                                                    \
    }                                                                          \
    return r;                                                                  \
  }                                                                            \
  static void name(double *a) {                                                \
    serial_type r = start;                                                     \
    for (int i = 0; i < 1 << USUAL; i++) {                                     \
      double x = sample(1, i);                                                 \
      step;                                                                    \
    }                                                                          \
    type got;                                                                  \
    MEASURE_RESULT(sized("sweep/" #name, USUAL), got, name##_on_device(a, 1 << USUAL), correct); \
  }

#define NOWHERE ((struct located){-1, 0})
REDUCTION(sum_u8, uint8_t, uint8_t, +, 0, r += (int)x, got == r)
REDUCTION(sum_i64, long, long, +, 0, r += (int)x, got == r)
REDUCTION(sum_f32, float, double, +, 0, r += 0.1f * (float)x, close_to(got, r, 1e-5))
REDUCTION(sum_complex, _Complex double, _Complex double, +, 0, r += __builtin_complex(x, x * x), got == r)
REDUCTION(product_u32, uint32_t, uint32_t, *, 1, r *= 2 * (int)x + 1, got == r)
REDUCTION(min_u32, uint32_t, uint32_t, min, -1, uint32_t y = scramble(i + (int)x); r = y < r ? y : r, got == r)
REDUCTION(xor_u32, uint32_t, uint32_t, ^, 0, r ^= (uint32_t)x * i, got == r)
REDUCTION(argmax, struct located, struct located, argmax, NOWHERE, r = higher(&r, x, i),
          got.value == r.value && got.index == r.index)

int main(void) {
  double *a = device_array(1 << LARGEST, 1), r;
  for (int log = 10; log <= LARGEST; log += 3) {
    double wanted = expected_sum(1 << log);
    MEASURE_RESULT(sized("sweep/sum", log), r, sum(a, 1 << log), close_to(r, wanted, 1e-12));
  }
  double wanted = expected_sum(1 << USUAL);
  static const int team_sizes[] = {32, 100, 256, 1024};
  for (int t = 0; t < 4; t++) {
    char name[48];
    snprintf(name, sizeof name, "sweep/sum_%d_threads", team_sizes[t]);
    MEASURE_RESULT(sized(name, USUAL), r, sum_in_teams_of(team_sizes[t], a, 1 << USUAL), close_to(r, wanted, 1e-12));
  }
  sum_u8(a), sum_i64(a), sum_f32(a), sum_complex(a), product_u32(a), min_u32(a), xor_u32(a), argmax(a);
}
