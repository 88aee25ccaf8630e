// OpenMP 6.0's routines that find a memory space or an allocator by device.
#include "check.h"

#pragma omp begin declare target
static void use(omp_allocator_handle_t allocator) {
  CHECK(allocator != omp_null_allocator);
  int *block = omp_calloc(4, sizeof(int), allocator);
  CHECK(block && block[3] == 0);
  omp_free(block, allocator);
}

static void use_space(omp_memspace_handle_t space) {
  CHECK(space != omp_null_mem_space);
  omp_allocator_handle_t allocator = omp_init_allocator(space, 0, NULL);
  use(allocator);
  omp_destroy_allocator(allocator);
}
#pragma omp end declare target

int main(void) {
#pragma omp target
  {
    const omp_memspace_handle_t space = omp_default_mem_space;
    int self = omp_get_device_num(), first = 0;
    use(omp_get_device_allocator(self, space));
    use(omp_get_devices_allocator(1, &self, space));
    use_space(omp_get_device_memspace(self, space));
    use_space(omp_get_devices_memspace(1, &self, space));
    CHECK_EQ(omp_get_memspace_num_resources(space), 1);
    use_space(omp_get_submemspace(space, 1, &first));
    CHECK_EQ(omp_get_submemspace(space, 0, &first), omp_null_mem_space);

    // The device's heap is out of the host's reach.
    CHECK_EQ(omp_get_device_and_host_memspace(self, space), omp_null_mem_space);
    CHECK_EQ(omp_get_devices_and_host_memspace(1, &self, space), omp_null_mem_space);
    CHECK_EQ(omp_get_devices_all_memspace(space), omp_null_mem_space);
    CHECK_EQ(omp_get_device_and_host_allocator(self, space), omp_null_allocator);
    CHECK_EQ(omp_get_devices_and_host_allocator(1, &self, space), omp_null_allocator);
    CHECK_EQ(omp_get_devices_all_allocator(space), omp_null_allocator);
  }
  return report();
}
