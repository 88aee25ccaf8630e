// Calls Rust from a target region:
//
//   devicertl rust examples/rust-in-c -o libcollatz.a
//   devicertl run examples/rust-in-c/main.c libcollatz.a [-- FIRST]
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

uint32_t collatz_steps(uint64_t start);
#pragma omp declare target(collatz_steps)

int main(int argc, char **argv) {
  uint64_t first = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
  uint32_t longest = 0;
#pragma omp target teams distribute parallel for reduction(max : longest)
  for (uint64_t start = first; start < first + 1000; start++) {
    uint32_t steps = collatz_steps(start);
    if (steps > longest) longest = steps;
  }
  printf("longest on the GPU: %u steps\n", longest);
  printf("from 27 on the host: %u steps\n", collatz_steps(27));
}
