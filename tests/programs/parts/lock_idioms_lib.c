#include <omp.h>

#pragma omp begin declare target
void enter(omp_lock_t *lock) { omp_set_lock(lock); }
void leave(omp_lock_t *lock) { omp_unset_lock(lock); }
#pragma omp end declare target
