// A kernel with launch_bounds never has a larger team, however long its loop. The size is read from the
// hardware, since a call of an omp_ routine changes how the launch is chosen.
#include "check.h"

#pragma omp begin declare target
static int team_size(void) {
#if defined(__NVPTX__)
  return __nvvm_read_ptx_sreg_ntid_x();
#elif defined(__AMDGPU__)
  return __builtin_amdgcn_workgroup_size_x();
#else
  return 0;
#endif
}
#pragma omp end declare target

#define BOUNDED(threads, attribute)                                                                                    \
  {                                                                                                                    \
    int widest = 0;                                                                                                    \
    PRAGMA(omp target teams distribute parallel for reduction(max : widest) ompx_attribute(__attribute__((attribute))))\
    for (int i = 0; i < 1 << 16; i++)                                                                                  \
      if (team_size() > widest) widest = team_size();                                                                  \
    CHECK(0 < widest && widest <= threads);                                                                            \
  }

int main(void) {
  BOUNDED(128, launch_bounds(128))
  BOUNDED(128, launch_bounds(128, 2))
  BOUNDED(64, launch_bounds(64))
  return report();
}
