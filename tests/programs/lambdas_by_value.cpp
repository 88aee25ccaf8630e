// A generic kernel's workers read a closure that serial code passed by value.
#include "check.h"

template <class Body> static void for_all(int count, Body body) {
#pragma omp parallel for
  for (int i = 0; i < count; i++) body(i);
}

int main() {
#pragma omp target teams distribute num_teams(2)
  for (int team = 0; team < 3; team++) {
    int cells[100], *first = (int *)opaque(cells);
    long table[20];
    for (int k = 0; k < COUNT(table); k++) table[k] = team + k;
    // One fits registers, and one is passed in memory.
    for_all(100, [first](int i) { first[i] = i; });
    for_all(100, [=](int i) { first[i] += table[i % 20]; });
    for (int i = 0; i < 100; i++) CHECK_EQ(cells[i], i + team + i % 20);
  }
  return report();
}
