// The predefined allocators, allocator traits, and the allocate directive and clause.
// compile: -fopenmp-version=60
#include "check.h"
#include <stdint.h>

#pragma omp requires dynamic_allocators

#pragma omp begin declare target
static int aligned(void *pointer, int alignment) { return pointer && (uintptr_t)opaque(pointer) % alignment == 0; }

static void routines(omp_allocator_handle_t allocator) {
  unsigned char *bytes = omp_alloc(100, allocator);
  CHECK(aligned(bytes, 8));
  for (int i = 0; i < 100; i++) bytes[i] = i + 1;
  bytes = omp_realloc(bytes, 3000, allocator, allocator);
  for (int i = 0; i < 100; i++) CHECK_EQ(bytes[i], i + 1);
  bytes = omp_realloc(bytes, 10, omp_null_allocator, omp_null_allocator);
  CHECK_EQ(bytes[9], 10);
  CHECK(omp_realloc(bytes, 0, allocator, allocator) == NULL);

  // These reuse the dirty blocks above.
  unsigned char *zero = omp_calloc(25, 4, allocator), *wide = omp_aligned_calloc(512, 10, 512, allocator);
  CHECK(aligned(wide, 512));
  for (int i = 0; i < 100; i++) CHECK_EQ(zero[i] | wide[i] | wide[5119 - i], 0);
  omp_free(zero, omp_null_allocator);
  omp_free(wide, allocator);

  CHECK(omp_alloc(0, allocator) == NULL);
  omp_free(NULL, allocator);
}

static void traits(void) {
  omp_alloctrait_t strict[] = {{omp_atk_alignment, 256}, {omp_atk_pool_size, 4096}, {omp_atk_fallback, omp_atv_null_fb}};
  omp_allocator_handle_t pool = omp_init_allocator(omp_default_mem_space, 3, strict);
  CHECK(pool != omp_null_allocator);
  for (int round = 0; round < 3; round++) {
    void *first = omp_alloc(3000, pool);
    CHECK(aligned(first, 256));
    CHECK(omp_alloc(3000, pool) == NULL);
    omp_free(first, round ? pool : omp_null_allocator);
  }

  omp_alloctrait_t chained[] = {{omp_atk_pool_size, 64}, {omp_atk_fallback, omp_atv_allocator_fb}, {omp_atk_fb_data, pool}};
  omp_allocator_handle_t small = omp_init_allocator(omp_default_mem_space, 3, chained);
  void *borrowed = omp_alloc(2500, small);
  CHECK(aligned(borrowed, 256));
  CHECK(omp_alloc(2500, small) == NULL);
  omp_free(borrowed, small);

  omp_alloctrait_t lenient[] = {{omp_atk_pool_size, 64}, {omp_atk_sync_hint, omp_atv_private}};
  omp_allocator_handle_t spilling = omp_init_allocator(omp_default_mem_space, 2, lenient);
  void *spilled = omp_alloc(5000, spilling);
  CHECK(spilled);
  omp_free(spilled, spilling);

  omp_set_default_allocator(pool);
  CHECK(omp_alloc(5000, omp_null_allocator) == NULL);
  omp_set_default_allocator(omp_default_mem_alloc);
  omp_destroy_allocator(spilling);
  omp_destroy_allocator(small);
  omp_destroy_allocator(pool);
}

static void directive(int seed) {
  int local[10];
#pragma omp allocate(local) allocator(omp_thread_mem_alloc)
  for (int i = 0; i < 10; i++) local[i] = seed + i;
  CHECK_EQ(((int *)opaque(local))[9], seed + 9);
}
#pragma omp end declare target

int main(void) {
#pragma omp target teams num_teams(2) thread_limit(40)
#pragma omp parallel
  {
    int me = omp_get_thread_num(), copy = me;
    routines((omp_allocator_handle_t)(omp_default_mem_alloc + me % 8));
    traits();
    directive(me);
#pragma omp parallel firstprivate(copy) allocate(omp_thread_mem_alloc : copy) num_threads(1)
    CHECK_EQ(copy, me);
  }
  return report();
}
