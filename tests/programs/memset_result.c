// memset returns its first argument.
// compile: -fno-builtin
#include "check.h"
#include <string.h>

int main(void) {
#pragma omp target
  {
    char bytes[16] = {0};
    void *(*volatile fill)(void *, int, size_t) = memset;
    CHECK(fill(bytes + 3, 7, 5) == bytes + 3);
    CHECK_EQ(bytes[2] + bytes[3] + bytes[7] + bytes[8], 14);
  }
  return report();
}
