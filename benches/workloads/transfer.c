// A region that maps an ordinary array to the device and back.
#include "../measure/transfer.h"
static void round_trip(double *a, long n) {
#pragma omp target teams distribute parallel for map(tofrom : a[ : n])
  for (long i = 0; i < n; i++) a[i] += 1;
}
int main(void) { measure_transfers(); }
