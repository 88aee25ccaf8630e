// Generated target regions of seed @SEED@. Each must give the results of its serial version.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#pragma omp declare reduction(eqv : bool : omp_out = omp_out == omp_in) initializer(omp_priv = true)

template <class Complex> Complex make(int real, int imaginary) {
  Complex number;
  __real__ number = real;
  __imag__ number = imaginary;
  return number;
}

@FUNCTIONS@
static int only = -1, checked, failed;

static void check(int region, int cells, void device(long *), void serial(long *)) {
  if (only >= 0 && only != region) return;
  long *got = new long[cells](), *expected = new long[cells]();
  serial(expected);
  device(got);
  int wrong = 0, first = 0;
  for (int cell = cells - 1; cell >= 0; cell--)
    if (got[cell] != expected[cell]) wrong++, first = cell;
  if (wrong)
    printf("seed @SEED@ region %d: %d of %d results are wrong; results[%d] is %ld, not %ld\n", region,
           wrong, cells, first, got[first], expected[first]);
  checked++;
  failed += wrong > 0;
  delete[] got;
  delete[] expected;
}

int main(int argc, char **argv) {
  if (argc > 1) only = atoi(argv[1]);
@CHECKS@
  if (failed || !checked) return 1;
  puts("PASS");
}
