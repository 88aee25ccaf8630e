// Two kernels with different limits on registers, which call the same functions of the runtime.
int main(void) {
  int a[10][100], b[10][100];
#pragma omp target teams distribute thread_limit(1024) map(from : a)
  for (int i = 0; i < 10; i++)
#pragma omp parallel for
    for (int j = 0; j < 100; j++) a[i][j] = i + j;
#pragma omp target teams distribute map(from : b)
  for (int i = 0; i < 10; i++)
#pragma omp parallel for schedule(dynamic)
    for (int j = 0; j < 100; j++) b[i][j] = i + j;
  return a[9][99] != b[9][99];
}
