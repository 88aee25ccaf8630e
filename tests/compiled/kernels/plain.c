// The commonest kernel, which should keep nothing of the runtime.
void triad(double *a, const double *b, const double *c, int n) {
#pragma omp target teams distribute parallel for map(from : a[0 : n]) map(to : b[0 : n], c[0 : n])
  for (int i = 0; i < n; i++) a[i] = b[i] + 3 * c[i];
}

int main(void) { return 0; }
