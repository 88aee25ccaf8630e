// Does what each argument names, for tests that watch the driver's calls or the profile.
#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MIB = 1 << 20, COUNT = 1024 };
void *llvm_omp_target_alloc_host(size_t, int);

static void allocate_and_free(size_t bytes) {
  void *block = omp_target_alloc(bytes, 0);
  if (!block) exit(2);
  omp_target_free(block, 0);
}

static void copy_at_each_launch(void) {
  static int values[COUNT];
  for (int step = 0; step < 5; step++) {
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(32) map(values)
    for (int i = 0; i < COUNT; i++) values[i]++;
  }
  if (values[7] != 5) exit(3);
}

static void reduce_often(void) {
  for (int step = 0; step < 20; step++) {
    int sum = step;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(32) reduction(+ : sum)
    for (int i = 0; i < 10; i++) sum += i;
    if (sum != 45 + step) exit(4);
  }
}

// Each library queues its regions behind the other's, and this program waits for both.
static void chain_through_libraries(void) {
  void *libraries[] = {dlopen("./libone.so", RTLD_NOW), dlopen("./libtwo.so", RTLD_NOW)};
  int *value = llvm_omp_target_alloc_host(sizeof *value, 0), want = *value = 0;
  for (int step = 0; step < 20; step++) {
    ((void (*)(int *, int))dlsym(libraries[step % 2], "queue"))(value, step);
    want = 2 * want + step;
  }
#pragma omp taskwait
  if (*value != want) exit(5);
  dlclose(libraries[0]);
  dlclose(libraries[1]);
}

int main(int argc, char **argv) {
  for (char **step = argv + 1; *step; step++) {
    if (!strcmp(*step, "second")) omp_set_default_device(1);
    if (!strcmp(*step, "copy")) copy_at_each_launch();
    if (!strcmp(*step, "reduce")) reduce_often();
    if (!strcmp(*step, "libraries")) chain_through_libraries();
    for (int i = 0; i < 10 && !strcmp(*step, "temporaries"); i++) allocate_and_free(2 * MIB);
    if (!strcmp(*step, "everything")) allocate_and_free(64 * MIB);
    if (!strcmp(*step, "fork") && (fork() ? wait(0) < 0 : (exit(0), 0))) return 6;
    if (!strcmp(*step, "fail")) return 7;
  }
}
