#include "project.h"

long square(long x) { return x * x; }

long sum(const long *values, int count) {
  long total = 0;
#pragma omp target teams distribute parallel for map(to : values[:count]) reduction(+ : total)
  for (int i = 0; i < count; i++)
    total += values[i];
  return total;
}
