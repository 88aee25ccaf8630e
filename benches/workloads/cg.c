// Conjugate gradients on a sparse matrix: many short kernels, two reductions a step.
#include "bench.h"
enum { SIDE = 1024, N = SIDE * SIDE, PER_ROW = 5, STEPS = 20 };
static int *columns;
static double *values, *b, *x, *r, *p, *q;

// A five-point Laplacian on a torus, with a heavier diagonal so that twenty steps converge.
static int column_of(int row, int k) {
  int offset = k == 0 ? 0 : k == 1 ? 1 : k == 2 ? N - 1 : k == 3 ? SIDE : N - SIDE;
  return (row + offset) % N;
}
static double value_of(int k) { return k ? -1 : 8; }

static void assemble(int *columns, double *values) {
#pragma omp target teams distribute parallel for collapse(2) is_device_ptr(columns, values)
  for (int k = 0; k < PER_ROW; k++)
    for (int row = 0; row < N; row++) {
      columns[k * N + row] = column_of(row, k);
      values[k * N + row] = value_of(k);
    }
}

static void solve(int *columns, double *values, double *b, double *x, double *r, double *p, double *q) {
  double rr = 0;
#pragma omp target teams distribute parallel for reduction(+ : rr) is_device_ptr(b, x, r, p)
  for (int i = 0; i < N; i++) {
    x[i] = 0;
    r[i] = p[i] = b[i];
    rr += b[i] * b[i];
  }
  for (int step = 0; step < STEPS; step++) {
    double pq = 0, next = 0;
#pragma omp target teams distribute parallel for reduction(+ : pq) is_device_ptr(columns, values, p, q)
    for (int i = 0; i < N; i++) {
      double sum = 0;
      for (int k = 0; k < PER_ROW; k++) sum += values[k * N + i] * p[columns[k * N + i]];
      q[i] = sum;
      pq += p[i] * sum;
    }
    double alpha = rr / pq;
#pragma omp target teams distribute parallel for reduction(+ : next) is_device_ptr(x, r, p, q)
    for (int i = 0; i < N; i++) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
      next += r[i] * r[i];
    }
    double beta = next / rr;
    rr = next;
#pragma omp target teams distribute parallel for is_device_ptr(r, p)
    for (int i = 0; i < N; i++) p[i] = r[i] + beta * p[i];
  }
}

static bool solved(void) {
  static double solution[N];
  copy_to_host(solution, x, sizeof solution);
  for (int i = 0; i < N; i++) {
    double sum = 0;
    for (int k = 0; k < PER_ROW; k++) sum += value_of(k) * solution[column_of(i, k)];
    if (!close_to(sum, sample(1, i), 1e-6)) return false;
  }
  return true;
}

int main(void) {
  columns = device_alloc(PER_ROW * N * sizeof *columns);
  values = device_array(PER_ROW * N, 0);
  assemble(columns, values);
  b = device_array(N, 1), x = device_array(N, 0), r = device_array(N, 0), p = device_array(N, 0), q = device_array(N, 0);
  MEASURE("cg_20_steps", poison(x, N), solve(columns, values, b, x, r, p, q), solved());
}
