#include "project.h"
#include <omp.h>
#include <stdio.h>

int main(void) {
  long values[1000];
  fill(values, 1000);
#pragma omp target teams distribute parallel for map(values)
  for (int i = 0; i < 1000; i++)
    values[i] = omp_is_initial_device() ? 0 : square(values[i]);
  printf("%ld\n", sum(values, 1000));
}
