// One kernel with range checks and an `abort` that never fire.
#include <array>
#include <cstdlib>
#include <span>

int main(int argc, char **) {
  std::array<int, 1000> table{}, places{};
#pragma omp target teams distribute parallel for map(table, places)
  for (int i = 0; i < 999 + argc; i++) {
    if (places[i] < 0) std::abort();
    table.at(places[i]) = std::span(places)[i];
  }
  return table[0];
}
