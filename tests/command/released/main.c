// With library.cpp and solver.f90, the sources of the objects in this folder. Release 0.1.0 compiled
// them, and they must not be compiled again:
//   devicertl cc|c++|fc --arch GPU -O2 -c FILE; ar rc GPU/libreleased.a library.o solver.o
#include <omp.h>
#include <stdio.h>

#pragma omp begin declare target
int count_in_tasks(int n);
#pragma omp end declare target
int count_under_lock(int n);
int sum_of_squares(int n);

int main(void) {
  int sum = 0, tasks = 0, on_device = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(sum)
  for (int i = 0; i < 1000; i++) sum += i;
#pragma omp target map(tasks, on_device)
  tasks = count_in_tasks(5), on_device = !omp_is_initial_device();
  printf("%d %d %d %d %d\n", on_device, sum, tasks, count_under_lock(100), sum_of_squares(10));
}
