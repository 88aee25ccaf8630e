// Prints whether the device can allocate as many MiB as the argument says.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  size_t bytes = (size_t)atoi(argv[1]) << 20;
  int fits = 0;
#pragma omp target map(from : fits)
  {
    volatile char *block = omp_alloc(bytes, omp_default_mem_alloc);
    fits = block != NULL;
    if (fits)
      block[0] = block[bytes - 1] = 1;
    omp_free((void *)block, omp_default_mem_alloc);
  }
  puts(fits ? "fits" : "null");
}
