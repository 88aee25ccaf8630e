#include "stack_variables.h"

#pragma omp begin declare target
void Elsewhere::run(int trips) {
#pragma omp parallel for
  for (int i = 0; i < trips; i++) {
#pragma omp atomic
    count++;
  }
}
#pragma omp end declare target
