// The flags that promise the runtime less work leave a program that keeps the promises correct.
// compile: -fopenmp-assume-no-thread-state -fopenmp-assume-no-nested-parallelism
#include "check.h"

int main(void) {
  long spmd = 0, generic = 0;
#pragma omp target teams distribute parallel for reduction(+ : spmd) schedule(dynamic, 3) num_teams(4)
  for (int i = 0; i < 1000; i++) spmd += i + omp_get_level();
#pragma omp target map(generic)
  {
    opaque(&generic);
#pragma omp parallel for reduction(+ : generic) num_threads(50)
    for (int i = 0; i < 1000; i++) generic += i + omp_get_num_threads();
  }
  CHECK_EQ(spmd, 499500 + 1000);
  CHECK_EQ(generic, 499500 + 50000);
  return report();
}
