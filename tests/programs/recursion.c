// A kernel that recurses gets more than the driver's 1 KiB of stack, without being asked.
// needs: command
#include "check.h"

#pragma omp begin declare target
__attribute__((noinline)) static int descend(int depth) {
  volatile int frame[64];
  for (int i = 0; i < 64; i++) frame[i] = depth;
  return (depth ? descend(depth - 1) : 0) + frame[depth % 64];
}
#pragma omp end declare target

int main(void) {
#pragma omp target teams distribute parallel for num_teams(3)
  for (int i = 0; i < 300; i++) CHECK_EQ(descend(i % 12), i % 12 * (i % 12 + 1) / 2);
  return report();
}
