// Runs the case that the argument names. `devicertl check` must report it at the line with that
// comment. Without an argument it runs the right twin of each, and nothing may be reported.
#include "device.h"

#define N 200
#define GRID _Pragma("omp target teams distribute parallel for")

#pragma omp begin declare target
int scale = 1;
static void clear(int *items, int count) {
  for (int i = 0; i < count; i++) items[i] = 0; // callee
}
#pragma omp end declare target

int main(int count, char **arguments) {
  const char *which = count > 1 ? arguments[1] : "";
  int wrong, sum = 0, in[N], out[N], *heap = calloc(N, sizeof(int)), flag = 0, message = 0;
  for (int i = 0; i < N; i++) in[i] = i, out[i] = 0;

#define CASE(name) if ((wrong = !strcmp(which, name)) || !*which)

  CASE("reduction") {
    if (wrong) {
#pragma omp target teams distribute parallel for map(sum)
      for (int i = 0; i < N; i++) sum += in[i]; // reduction
    }
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++) sum += in[i];
  }
  CASE("barrier") {
#pragma omp target teams distribute thread_limit(256)
    for (int team = 0; team < 2; team++) {
      char marks[100] = {0};
#pragma omp parallel
      {
#pragma omp for nowait
        for (int i = 0; i < 100; i++) marks[i] = i; // barrier
        if (!wrong) {
#pragma omp barrier
        }
#pragma omp for
        for (int i = 0; i < 100; i++) out[100 * team + i] = marks[99 - i];
      }
    }
  }
  CASE("atomic") {
#pragma omp target teams distribute parallel for map(sum)
    for (int i = 0; i < N; i++) {
#pragma omp atomic
      sum++;
      if (wrong) out[i] = sum; // atomic
    }
  }
  CASE("order") {
#pragma omp target teams num_teams(2) thread_limit(1) map(flag, message, sum)
#pragma omp parallel num_threads(1)
    if (omp_get_team_num() == 0) {
      message = 7;
      if (wrong) __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
      else __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
    } else {
      while (!__atomic_load_n(&flag, __ATOMIC_ACQUIRE)) {}
      sum = message; // order
    }
  }
  CASE("critical") {
#pragma omp target parallel for map(sum)
    for (int i = 0; i < N; i++) {
#pragma omp critical(first)
      sum++;
      if (wrong && i == 9) {
#pragma omp critical(second)
        sum--; // critical
      }
    }
  }
  CASE("league") {
#pragma omp target teams num_teams(wrong ? 2 : 1) map(sum)
#pragma omp parallel num_threads(2)
#pragma omp critical
    sum++; // league
  }
  CASE("nowait") {
#pragma omp target data map(out)
    {
#pragma omp target nowait depend(out : out)
      out[0] = 1; // nowait
      if (wrong) {
#pragma omp target nowait
        out[0] = 2;
      } else {
#pragma omp target nowait depend(inout : out)
        out[0] = 2;
      }
#pragma omp taskwait
#pragma omp target
      out[0] = 3;
    }
  }
  CASE("section") {
#pragma omp target teams distribute parallel for map(heap[1 : N - 1])
    for (int i = !wrong; i < N; i++) heap[i] = i; // section
  }
  CASE("callee") {
    GRID for (int i = 0; i < N; i++) {
      int items[4];
      clear(items, 4 + wrong);
      out[i] = items[3];
    }
  }
  CASE("block") {
#pragma omp target map(sum)
    {
      int *block = malloc(3 * sizeof(int));
      block[2 + wrong] = 1; // block
      sum = block[2];
      free(block);
    }
  }
  CASE("freed") {
#pragma omp target map(sum)
    {
      int *block = omp_calloc(2, sizeof(int), omp_default_mem_alloc);
      int *larger = omp_realloc(block, 64, omp_default_mem_alloc, omp_default_mem_alloc);
      if ((wrong ? block : larger)[1] == 0) sum++; // freed
      omp_free(larger, omp_default_mem_alloc);
    }
  }
  CASE("update") {
#pragma omp target data map(heap[ : N])
    {
      int *device = omp_get_mapped_ptr(heap, 0);
      omp_target_memcpy(device, in, sizeof in, 4 * wrong, 0, 0, omp_get_initial_device()); // update
    }
  }
  CASE("local") {
    GRID for (int i = 0; i < N; i++) {
      struct { unsigned set : 3, unset : 5; } fields;
      int best;
      fields.set = 1;
      if (!wrong) best = fields.set;
      if (in[i] > best) out[i] = i; // local
    }
  }
  CASE("summed") {
#pragma omp target data map(alloc : in)
    {
#pragma omp target update to(in) if (!wrong)
#pragma omp target teams distribute parallel for reduction(+ : sum)
      for (int i = 0; i < N; i++) sum += 2 * in[i]; // summed
    }
  }
  CASE("unwritten") {
#pragma omp target teams distribute parallel for map(from : out)
    for (int i = 0; i < N - 1; i++) out[i] = i;
    sum += out[N - 2 + wrong]; // unwritten
  }
  CASE("global") {
    scale = 3;
#pragma omp target update to(scale) if (!wrong)
    GRID for (int i = 0; i < N; i++) out[i] = scale; // global
  }
  CASE("result") {
#pragma omp target data map(to : in)
    {
      GRID for (int i = 0; i < N; i++) in[i] = -1;
#pragma omp target update from(in[ : N / 2])
    }
    // The host may use its copy as it likes once it has written it.
    in[N - 1] = N - 1;
    sum += in[N - 1] + in[N / 2 - !wrong]; // result
  }
  if (!strcmp(which, "device")) {
    int *other = omp_target_alloc(sizeof(int), 1);
#pragma omp target device(1) is_device_ptr(other)
    *other = 5;
    int *own = omp_target_alloc(sizeof(int), 0);
    omp_target_memcpy(own, other, sizeof(int), 0, 0, 0, 1);
#pragma omp target device(0) is_device_ptr(own, other)
    if (*own == 5) *own = *other; // device
  }
  puts("finished");
}
