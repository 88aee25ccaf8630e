#include "reduce.cuh"
#include <cstring>

struct StatsOfOne {
  double *a;
  __host__ __device__ stats operator()(int i) const { return {a[i], a[i] * a[i], a[i], a[i]}; }
};
struct Merge {
  __host__ __device__ stats operator()(stats x, stats y) const {
    return {x.sum + y.sum, x.squares + y.squares, fmin(x.low, y.low), fmax(x.high, y.high)};
  }
};

int main() {
  int n = 1 << 25;
  double *a = device_array(n, 1), *b = device_array(n, 2);
  for (int log : {16, 20, 25}) {
    char name[16];
    snprintf(name, sizeof name, "dot_2^%d", log);
    double sum, wanted = expected_dot(1 << log);
    MEASURE_RESULT(name, sum, dot(a, b, 1 << log), sum == wanted);
  }
  for (int log : {16, 25}) {
    char name[16];
    snprintf(name, sizeof name, "stats_2^%d", log);
    stats s, none = {0, 0, 1e9, -1e9}, wanted = expected_stats(1 << log);
    MEASURE_RESULT(name, s, reduce(1 << log, StatsOfOne{a}, Merge{}, none), !memcmp(&s, &wanted, sizeof s));
  }
}
