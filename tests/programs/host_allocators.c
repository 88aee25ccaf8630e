// An allocator that the host made keeps its traits on the device.
// only: nvidia
#include "check.h"

int main(void) {
  for (size_t alignment = 64; alignment <= 1 << 16; alignment <<= 5) {
    omp_alloctrait_t last[] = {{omp_atk_pool_size, 2000}, {omp_atk_fallback, omp_atv_null_fb}};
    omp_allocator_handle_t spare = omp_init_allocator(omp_default_mem_space, COUNT(last), last);
    omp_alloctrait_t traits[] = {{omp_atk_alignment, alignment}, {omp_atk_pool_size, 1000},
                                 {omp_atk_fallback, omp_atv_allocator_fb}, {omp_atk_fb_data, spare}};
    omp_allocator_handle_t allocator = omp_init_allocator(omp_default_mem_space, COUNT(traits), traits);
#pragma omp target
    {
      void *own = omp_alloc(1000, allocator), *borrowed = omp_alloc(1500, allocator);
      CHECK(own && (size_t)own % alignment == 0);
      CHECK(borrowed && (size_t)borrowed % alignment == 0);
      CHECK(omp_alloc(1000, allocator) == NULL);
      omp_free(own, allocator);
      CHECK((own = omp_alloc(1000, allocator)));
      omp_free(own, allocator), omp_free(borrowed, allocator);
    }
    omp_destroy_allocator(allocator), omp_destroy_allocator(spare);
  }
  return report();
}
