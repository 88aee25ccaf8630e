#include "project.h"
#include <omp.h>

void fill(long *values, int count) {
#pragma omp target teams distribute parallel for map(from : values[:count])
  for (int i = 0; i < count; i++)
    values[i] = omp_is_initial_device() ? 0 : i;
}
