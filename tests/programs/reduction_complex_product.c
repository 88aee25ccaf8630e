// A product of `_Complex float`s, whose combiner needs a temporary on AMD.
// compile: -latomic
#include "check.h"

int main(void) {
  _Complex float product = 2, each[2] = {1, 3};
#pragma omp target teams distribute parallel for reduction(* : product, each)
  for (int i = 0; i < 4; i++) {
    product *= 1.0f + 1.0fi;
    each[i % 2] *= 1.0fi;
  }
  CHECK(product == -8 && each[0] == -1 && each[1] == -3);
  return report();
}
