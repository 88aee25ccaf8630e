// The link optimises each kernel on its own. Kernels still share variables, addresses and pointers to functions.
// also: virtual32.cc.O2
#include "check.h"

#pragma omp begin declare target
static const int primes[] = {2, 3, 5, 7};

static int next_ticket(void) {
  static int tickets = 10;
  return tickets++;
}

static int threads_here(void) { return omp_get_num_threads(); }
static int no_threads(void) { return 0; }
static int (*const questions[])(void) = {no_threads, threads_here};
#pragma omp end declare target

int main(int count, char **) {
  int first, second;
#pragma omp target map(from : first)
  first = next_ticket();
#pragma omp target map(from : second)
  second = next_ticket();
  CHECK(first == 10 && second == 11);

  unsigned long one, other;
#pragma omp target map(from : one)
  one = (unsigned long)&primes[count];
#pragma omp target map(from : other, first)
  {
    other = (unsigned long)&primes[count];
    first = *(const int *)one;
  }
  CHECK(one == other && first == 3);

  // The function reads the state of the team that calls it, whichever kernel took its address.
#pragma omp target map(from : one)
  one = (unsigned long)questions[count];
#pragma omp target parallel num_threads(5) map(from : first, second)
#pragma omp single
  {
    first = ((int (*)(void))one)();
    second = one == (unsigned long)threads_here;
  }
  CHECK(first == 5 && second);

  // Alone, this kernel's workers are never given a region, but they must still end.
  int out[40], scratch;
#pragma omp target teams distribute num_teams(3) thread_limit(40) private(scratch) map(from : out)
  for (int i = 0; i < 40; i++) *(int *)opaque(&scratch) = i, out[i] = scratch;
  CHECK_EQ(out[39], 39);
  return report();
}
