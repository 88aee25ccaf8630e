// From the static library: a function for other files' kernels, and a kernel of its own.
#pragma omp declare target
long square(long x);
#pragma omp end declare target
long sum(const long *values, int count);

// From the shared library.
void fill(long *values, int count);
