// Worksharing reductions of every width and operator, on arrays and user types, and back to back.
#include "check.h"

enum { N = 120 };
struct Best {
  double value;
  char tag;
  short index;
};
struct shared {
  char parity;
  short highest;
  int mask, any, bins[5], first, second;
  long sum;
  float lowest;
  double product;
  Best winner;
  // Members, because clang takes nothing else as shared in an orphaned clause.
  void mixed(), aggregates(), back_to_back();
};

#pragma omp begin declare target
#pragma omp declare reduction(best:Best : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out)                   \
    initializer(omp_priv = Best{-1, 0, -1})

void shared::mixed() {
#pragma omp single
  mask = -1, sum = 5, product = 3;
#pragma omp for reduction(^ : parity) reduction(max : highest) reduction(& : mask) reduction(|| : any)                  \
    reduction(+ : sum) reduction(min : lowest) reduction(* : product) schedule(static, 1)
  for (int i = 0; i < N; i++) {
    parity ^= i + 1;
    if (i * 7 % N > highest) highest = i * 7 % N;
    mask &= ~(1 << i / 4);
    any = any || i == 32;
    sum += (1L << 33) + i;
    if (-i < lowest) lowest = -i;
    product *= i % 10 ? 1 : 2;
  }
  CHECK_EQ(parity, N);
  CHECK_EQ(highest, N - 1);
  CHECK_EQ(mask, -(1 << 30));
  CHECK_EQ(any, 1);
  CHECK_EQ(sum, 5 + N * (1L << 33) + N * (N - 1) / 2);
  CHECK_EQ(lowest, 1 - N);
  CHECK_EQ(product, 3 << N / 10);
}

void shared::aggregates() {
#pragma omp for reduction(+ : bins) reduction(best : winner) schedule(dynamic)
  for (int i = 0; i < N; i++) {
    bins[i % 5] += i % 5;
    double value = N - (i - 99) * (i - 99);
    if (value > winner.value) winner = {value, 'w', (short)i};
  }
  for (int b = 0; b < 5; b++) CHECK_EQ(bins[b], b * N / 5);
  CHECK_EQ(winner.index, 99);
  CHECK_EQ(winner.tag, 'w');
}

// With nowait, one reduction's scratch is reused while slow threads are still in the one before.
void shared::back_to_back() {
  for (int round = 0; round < 3; round++) {
#pragma omp for reduction(+ : first) nowait
    for (int i = 0; i < N; i++) first += 1;
#pragma omp for reduction(+ : second) nowait
    for (int i = 0; i < N; i++) second += 1000;
  }
#pragma omp barrier
  CHECK_EQ(first, 3 * N);
  CHECK_EQ(second, 3000 * N);
}

static void exercise(shared *s) {
  s->mixed();
  s->aggregates();
  s->back_to_back();
}
#pragma omp end declare target

#include "every_context.h"
