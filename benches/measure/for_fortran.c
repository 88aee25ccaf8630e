// What a Fortran workload needs of the headers.
#include "heat.h"

// Fills the grid that the heat flow starts from, and returns the result that it should give.
double bench_heat(double *start) {
  for (int i = 0; i < CELLS; i++) start[i] = sample(1, i);
  return expected_changes();
}
