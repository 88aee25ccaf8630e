// Kernels that give each of openmp-opt's rewrites a chance.
#include <omp.h>

#pragma omp begin declare target
__attribute__((noinline)) static void square(int *value) { *value *= *value; }
static int local_escapes(int value) {
  square(&value);
  return value;
}
#pragma omp end declare target

// Becomes SPMD, with `scale` moved to team-shared memory.
void convertible(int *a, int n) {
#pragma omp target teams distribute map(a[0 : n * n])
  for (int row = 0; row < n; row++) {
    int scale = a[row * n] + omp_get_team_num();
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[row * n + i] *= scale;
  }
}

// Becomes SPMD although it reduces.
void row_sums(int *a, int n) {
#pragma omp target teams distribute map(a[0 : n * n])
  for (int row = 0; row < n; row++) {
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += a[row * n + i];
    a[row * n] = sum;
  }
}

// Stays generic, and gets a state machine of its own.
void generic(int *a, int n) {
#pragma omp target map(a[0 : n])
  {
#pragma omp critical
    a[0] += 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[i] += 1;
  }
}

// `value` moves back to the thread's stack.
void escaping(int *a, int n) {
#pragma omp target teams distribute parallel for map(a[0 : n])
  for (int i = 0; i < n; i++) a[i] = local_escapes(a[i]);
}

int main(void) { return 0; }
