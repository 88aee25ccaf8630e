// Updates a scalar that a region in another file hands over.
#pragma omp begin declare target
int take_place_elsewhere(int &counter) { return __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED); }
#pragma omp end declare target
