// Runs a kernel with a bounded stack, and then the one that its argument names.
#pragma omp declare target
static int fibonacci(int n) { return n > 1 ? fibonacci(n - 1) + fibonacci(n - 2) : n; }
#pragma omp end declare target

int main(int argc, char **argv) {
  char which = argc > 1 ? argv[1][0] : 0;
#pragma omp target map(argc)
  argc++;
  if (which == 'r') {
#pragma omp target map(argc)
    argc = fibonacci(argc);
  }
  if (which == 'a') {
#pragma omp target map(argc)
    {
      volatile int *values = __builtin_alloca(argc * sizeof(int));
      values[argc - 1] = argc;
    }
  }
}
