// Blocks and allocators of a shared library's kernels can be used and freed by the program's.
// library: parts/free_across_libraries_lib.c
// unchecked: it looks for freed blocks to be reused, which the checker prevents
#include "check.h"

void *library_allocates(size_t alignment, size_t bytes, omp_allocator_handle_t allocator);
void library_frees(void *block);
omp_allocator_handle_t library_makes_pool(size_t bytes);

static void program_frees(void *block) {
#pragma omp target is_device_ptr(block)
  omp_free(block, omp_null_allocator);
}

int main(void) {
  const omp_allocator_handle_t usual = omp_default_mem_alloc;
  // The same launch gets the same block again only if the first was given back to its own heap.
  const size_t sizes[] = {4, 600, 63 << 10, 64 << 10, 200 << 20}, alignments[] = {1, 4096, 1 << 16, 1 << 20};
  for (int s = 0; s < COUNT(sizes); s++)
    for (int a = 0; a < COUNT(alignments); a++) {
      void *first = library_allocates(alignments[a], sizes[s], usual);
      CHECK(first && (size_t)first % alignments[a] == 0);
      program_frees(first);
      void *second = library_allocates(alignments[a], sizes[s], usual);
      CHECK(second == first);
      program_frees(second);
    }

  char *block = library_allocates(1, 200 << 20, usual);
#pragma omp target map(block)
  {
    block = omp_realloc(block, 100, omp_null_allocator, omp_null_allocator);
    CHECK(block && block[0] == 1);
  }
  library_frees(block);
  CHECK((block = library_allocates(1, 200 << 20, usual)));
  library_frees(block);

  omp_allocator_handle_t pool = library_makes_pool(1000);
  block = library_allocates(1, 600, pool);
#pragma omp target is_device_ptr(block)
  {
    CHECK(omp_alloc(600, pool) == NULL);
    omp_free(block, pool);
    void *own = omp_alloc(600, pool);
    CHECK(own && (size_t)own % 256 == 0);
    omp_free(own, pool);
    omp_destroy_allocator(pool);
  }
  return report();
}
