// A plain loop, beside a kernel that needs much of the runtime.
void stencil(double *to, const double *from, int n) {
#pragma omp target teams distribute parallel for simd collapse(2) is_device_ptr(to, from)
  for (int y = 1; y < n; y++)
    for (int x = 1; x < n; x++) to[y * n + x] = from[y * n + x - 1] / from[y * n + x - n];
}

void tasks(double *a, int n) {
#pragma omp target parallel num_threads(5000) is_device_ptr(a)
#pragma omp task
  a[n] = 1;
}
