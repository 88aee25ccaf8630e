// A team-shared array that fits an AMD GPU, and no NVIDIA GPU.
#include <omp.h>

#pragma omp begin declare target
[[clang::loader_uninitialized]] volatile char tile[50000];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target

int main(int count, char **arguments) {
#pragma omp target
  tile[count] = 1;
}
