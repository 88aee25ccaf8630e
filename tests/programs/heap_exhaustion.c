// A heap of the user's size: routines that can return null do, and the rest stop with advice.
// devicertl: --heap-size 4M
// stops escape: --heap-size
// stops abort_fb: abort
#include "check.h"
#include <string.h>

enum { HEAP = 4 << 20, BLOCK = 60000 };

#pragma omp begin declare target
// Fills the heap and empties it again; returns how many blocks fitted.
static int capacity(int bytes) {
  void **list = NULL, **block;
  int count = 0;
  while ((block = omp_alloc(bytes, omp_default_mem_alloc))) *block = list, list = block, count++;
  while ((block = list)) list = *block, omp_free(block, omp_default_mem_alloc);
  return count;
}

__attribute__((noinline)) static void escape_too_much(void) {
  char local[2 * HEAP];
  *(char *)opaque(local) = 1;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  if (argc > 1 && !strcmp(argv[1], "escape")) {
#pragma omp target parallel num_threads(2)
    escape_too_much();
  }
  if (argc > 1 && !strcmp(argv[1], "abort_fb")) {
#pragma omp target
    {
      omp_alloctrait_t traits[] = {{omp_atk_fallback, omp_atv_abort_fb}};
      opaque(omp_alloc(2 * HEAP, omp_init_allocator(omp_default_mem_space, 1, traits)));
    }
  }
#pragma omp target
  {
    CHECK(omp_alloc(2 * HEAP, omp_default_mem_alloc) == NULL);
    CHECK(omp_alloc(-1, omp_default_mem_alloc) == NULL);
    CHECK(omp_calloc(1L << 33, 1L << 31, omp_default_mem_alloc) == NULL);
    int blocks = capacity(BLOCK);
    CHECK(blocks * BLOCK > HEAP / 2 && blocks * BLOCK <= HEAP);
    // Memory that held small blocks serves large ones again.
    CHECK(capacity(1000) * 1000 > HEAP / 2);
    CHECK(capacity(BLOCK) * BLOCK > HEAP / 2);

    int *kept = omp_alloc(sizeof(int), omp_default_mem_alloc);
    *kept = 5;
    CHECK(omp_realloc(kept, 2 * HEAP, omp_default_mem_alloc, omp_default_mem_alloc) == NULL);
    CHECK_EQ(*kept, 5);
  }
  return report();
}
