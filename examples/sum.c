// Sums a million numbers on the GPU:  devicertl run examples/sum.c
#include <omp.h>
#include <stdio.h>

int main(void) {
  const long n = 1000000;
  long sum = 0;
  int on_host = 1;

#pragma omp target teams distribute parallel for reduction(+ : sum) map(from : on_host)
  for (long i = 1; i <= n; i++) {
    sum += i;
    if (i == 1)
      on_host = omp_is_initial_device();
  }

  printf("1 + 2 + ... + %ld = %ld, computed on the %s\n", n, sum, on_host ? "host" : "device");
  return sum != n * (n + 1) / 2;
}
