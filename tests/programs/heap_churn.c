// Blocks of mixed sizes never overlap, outlive their kernel, and may be freed by another team.
#include "check.h"

#pragma omp begin declare target
static int words_for(int id, int round) {
  unsigned mix = (id * 2654435761u + round * 40503u) >> 7;
  return 1 + mix % (id % 64 ? 60 : 9000);
}

static int *take(int id, int round) {
  int words = words_for(id, round);
  int *block = id % 2 ? malloc(words * sizeof(int)) : omp_alloc(words * sizeof(int), omp_default_mem_alloc);
  CHECK(block && (unsigned long)block % 16 == 0);
  for (int i = 0; i < words; i += 4) block[i] = id ^ i;
  return block;
}

static void give_back(int *block, int id, int round) {
  int words = words_for(id, round), changed = 0;
  for (int i = 0; i < words; i += 4) changed += block[i] != (id ^ i);
  CHECK_EQ(changed, 0);
  if (id % 2) free(block);
  else omp_free(block, omp_default_mem_alloc);
}
#pragma omp end declare target

int main(void) {
  const int n = load(1500, 20000), rounds = load(4, 30);
  int **blocks = calloc(n, sizeof *blocks);
#pragma omp target data map(alloc : blocks[0 : n])
  for (int round = 0; round <= rounds; round++) {
#pragma omp target teams distribute parallel for thread_limit(100)
    for (int i = 0; i < n; i++) {
      int id = round % 2 ? i : n - 1 - i;
      if (round > 0) give_back(blocks[id], id, round - 1);
      if (round < rounds) blocks[id] = take(id, round);
    }
    stop_on_failure("round", round);
  }
  return report();
}
