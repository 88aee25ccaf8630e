// Prints the stack size that libomptarget will find when the images are registered.
#include <stdio.h>
#include <stdlib.h>

#pragma omp declare target
static int fibonacci(int n) { return RECURSE && n > 1 ? fibonacci(n - 1) + fibonacci(n - 2) : n; }
#pragma omp end declare target

// The earliest priority that programs may use, and the one that registers the images.
__attribute__((constructor(101))) static void report(void) {
  const char *size = getenv("LIBOMPTARGET_STACK_SIZE");
  puts(size ? size : "default");
}

int main(int argc, char **argv) {
#pragma omp target map(argc)
  argc = fibonacci(argc);
  return argc != 1;
}
