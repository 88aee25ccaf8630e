// Code that NVIDIA's back end would drop, or could not assemble.
#include <omp.h>
#include <string.h>

void shift(char **to, int bytes) {
#pragma omp target teams is_device_ptr(to) num_teams(1)
  {
    char line[512];
#pragma omp parallel for
    for (int i = 0; i < 512; i++) line[i] = i;
    memmove(*to, line, bytes);
  }
}

int main(int argc, char **argv) {
  shift(argv, argc);
  double result;
#pragma omp target map(from : result)
  {
    int own[4] = {}, expected = 0;
    __atomic_compare_exchange_n(&own[argc], &expected, 5, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    result = (__int128)own[argc & 2] << argc * 70;
  }
  return result;
}
