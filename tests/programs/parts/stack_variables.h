#pragma once

#pragma omp begin declare target
struct Elsewhere {
  int count = 0;
  void run(int trips);
};
#pragma omp end declare target
