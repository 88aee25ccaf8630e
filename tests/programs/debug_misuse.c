// The debug build names misuse, and is silent about correct use.
// devicertl: --debug
// env: LIBOMPTARGET_DEVICE_RTL_DEBUG=1
// stops unset: not held
// stops unset_nest: not held
// stops destroy: held
// stops stack: order
#include "check.h"
#include <string.h>

#pragma omp begin declare target
void *__kmpc_alloc_shared(size_t);
void __kmpc_free_shared(void *, size_t);

static void use_shared_stack(int out_of_order) {
  ON_DEVICE(void *older = opaque(__kmpc_alloc_shared(16)), *newer = opaque(__kmpc_alloc_shared(16));)
  ON_DEVICE(__kmpc_free_shared(out_of_order ? older : newer, 16); __kmpc_free_shared(out_of_order ? newer : older, 16);)
}
#pragma omp end declare target

int main(int argc, char **argv) {
  const char *fault = argc > 1 ? argv[1] : "";
  const int unset = !strcmp(fault, "unset"), unset_nest = !strcmp(fault, "unset_nest");
  const int destroy = !strcmp(fault, "destroy"), stack = !strcmp(fault, "stack");
  int sum = 0;
#pragma omp target map(sum)
  {
    omp_lock_t lock;
    omp_nest_lock_t nest;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest);
#pragma omp parallel for num_threads(40) reduction(+ : sum) schedule(dynamic)
    for (int i = 0; i < 100; i++) {
      omp_set_lock(&lock);
      sum += i;
      omp_unset_lock(&lock);
    }
    if (unset) omp_unset_lock(&lock);
    if (unset_nest) omp_unset_nest_lock(&nest);
    if (destroy) omp_set_lock(&lock);
    omp_destroy_lock(&lock);
    omp_destroy_nest_lock(&nest);

    use_shared_stack(stack);
  }
  CHECK_EQ(sum, 4950);
  return report();
}
