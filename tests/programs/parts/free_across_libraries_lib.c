// The shared library of free_across_libraries.c, whose image has a heap of its own.
#include <omp.h>

void *library_allocates(size_t alignment, size_t bytes, omp_allocator_handle_t allocator) {
  char *block;
#pragma omp target map(from : block)
  if ((block = omp_aligned_alloc(alignment, bytes, allocator))) block[0] = 1;
  return block;
}

void library_frees(void *block) {
#pragma omp target is_device_ptr(block)
  omp_free(block, omp_null_allocator);
}

omp_allocator_handle_t library_makes_pool(size_t bytes) {
  omp_allocator_handle_t allocator;
#pragma omp target map(from : allocator)
  {
    omp_alloctrait_t traits[] = {{omp_atk_pool_size, bytes}, {omp_atk_fallback, omp_atv_null_fb}, {omp_atk_alignment, 256}};
    allocator = omp_init_allocator(omp_default_mem_space, 3, traits);
  }
  return allocator;
}
