// The C++ library's headers work in a kernel, and a check that fails stops it with its text.
// compile: -std=c++20 -D_GLIBCXX_ASSERTIONS -Wno-deprecated-declarations -Wno-openmp-mapping -Wno-openmp-target-exception
// prints: a static was destroyed
// stops at: std::out_of_range was thrown: array::at: __n (which is 9) >= _Nm (which is 4)
// stops index: Assertion '__n < this->size()' failed
// stops length: std::length_error was thrown
#include "check.h"
#include <algorithm>
#include <array>
#include <complex>
#include <new>
#include <numbers>
#include <numeric>
#include <optional>
#include <random>
#include <span>
#include <vector>

struct alignas(128) Wide {
  int value = 5;
};

struct Announces {
  ~Announces() { ON_DEVICE(puts("a static was destroyed");) }
};

static double work(int seed, int fault) {
  std::array<int, 4> table{10, 20, 30, 40};
  std::optional<int> maybe = std::nullopt;
  if (seed >= 0) maybe = table.at(fault == 'a' ? 9 : seed % 4);
  std::minstd_rand engine(seed + 1);
  std::vector<int> values(fault == 'l' ? -1 : 3, maybe.value());
  for (int i = 0; i < 30; i++) values.push_back(engine() % 100);
  std::ranges::sort(values);
  CHECK(std::is_lt(std::pair(1, seed) <=> std::pair(2, 0)) && std::min(std::numbers::pi, 4.0 + seed) == M_PI);
  std::stable_sort(values.begin(), values.end(), [](int a, int b) { return a % 3 < b % 3; });
  std::span<int> middle = std::span(values).subspan(5, 20);
  std::partial_sum(middle.begin(), middle.end(), middle.begin());

  Wide *wide = new Wide, *more = new (std::nothrow) Wide[2];
  int *plain = new (std::nothrow) int[3]();
  CHECK(((size_t)opaque(wide) | (size_t)opaque(more)) % 128 == 0);
  int total = wide->value + more[1].value + plain[2] + values[fault == 'i' ? 99 : 7];
  delete wide;
  delete[] more;
  delete[] plain;
  std::complex<double> z(0.5, seed % 3);
  return std::accumulate(values.begin(), values.end(), total) + std::abs(std::exp(z) / std::sqrt(z) + std::asin(z) * std::pow(z, z));
}

int main(int argc, char **argv) {
  const int fault = argc > 1 ? argv[1][0] : 0;
  double got[70];
#pragma omp target teams distribute parallel for map(from : got)
  for (int i = 0; i < 70; i++) {
    static Announces once;
    got[i] = work(i, fault);
  }
  for (int i = 0; i < 70; i++) CHECK(std::abs(got[i] - work(i, 0)) < 1e-9);
  return report();
}
