// Device code in two files, compiled separately, must see one runtime state.
// with: parts/split_files_lib.c
#include <stdio.h>
void fill(int *a, int n);
int threads_seen(void);
#pragma omp declare target(fill, threads_seen)
int main(void) {
  int a[1000] = {0}, seen = 0, here = -1, bad = 0;
#pragma omp target parallel num_threads(64) map(tofrom : a, seen, here)
  {
    fill(a, 1000);
#pragma omp single
    {
      extern int omp_get_num_threads(void);
      here = omp_get_num_threads();
      seen = threads_seen();
    }
  }
  for (int i = 0; i < 1000; i++) bad += a[i] != i + 1;
  if (bad || seen != here) return printf("expected 0 wrong and %d threads, got %d and %d\n", here, bad, seen), 1;
  puts("PASS");
}
