// Runs the faulty kernel that the argument names. Its report must name the line with that comment.
#include "device.h"

#define IN_TEAM_2(thread) (omp_get_team_num() == 2 && omp_get_thread_num() == (thread))

#pragma omp begin declare target
#define AS_WRITTEN __attribute__((noinline, optnone)) static

AS_WRITTEN void publish(int **to, int *pointer) { *to = pointer; }
AS_WRITTEN int descend(int depth) { return depth < 0 ? 0 : descend(depth + 1) + 1; } // recursion
AS_WRITTEN int large_frame(int at) { return ((char *)__builtin_alloca(1 << 20))[at] = 1; } // frame

__attribute__((noreturn)) AS_WRITTEN void give_up(int *count) {
  __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
  __builtin_trap(); // doomed
}

static int read_next_lane(int value) {
  ON_NVIDIA(value = __nvvm_shfl_sync_down_i32(1 << 6, value, 1, 31);) ON_AMD(value = __builtin_amdgcn_ds_bpermute(4 * 7, value);) // shuffle
  return value;
}

static int disagree(int is_first) {
  ON_NVIDIA(if (!is_first) return __nvvm_vote_ballot_sync(3 << 6, 1);)
  ON_NVIDIA(__nvvm_bar_warp_sync(3 << 6);) // mask
  return 0;
}
#pragma omp end declare target

int main(int count, char **arguments) {
  const char *which = arguments[count - 1];
  int word = 0, total = 0, *host = malloc(sizeof(int)), *leaked = NULL;
  long host_address = (long)host;
  int *block = omp_target_alloc(100, 0);

#define CASE(name) if (!strcmp(which, name))
#define KERNEL _Pragma("omp target teams num_teams(4) thread_limit(128) map(word, total, leaked) is_device_ptr(block)") \
               _Pragma("omp parallel num_threads(128)")

  CASE("trap") {
    KERNEL if (IN_TEAM_2(70)) {
      printf("last words\n");
      __builtin_trap(); // trap
    }
  }
  CASE("doomed") {
    KERNEL for (int turn = 0; turn < 3 + word; turn++) {
      if (IN_TEAM_2(70) && turn == 1) give_up(&total);
#pragma omp barrier
    }
  }
  CASE("flag") {
    KERNEL if (IN_TEAM_2(70)) {
      while (!__atomic_load_n(&word, __ATOMIC_ACQUIRE)) {} // flag
    }
  }
  CASE("grid") {
#pragma omp target teams distribute parallel for num_teams(3000) thread_limit(32) map(word)
    for (int i = 0; i < 3000 * 32; i++)
      while (!__atomic_load_n(&word, __ATOMIC_ACQUIRE)) {}
  }
  CASE("volatile") {
    KERNEL if (IN_TEAM_2(70)) {
      while (!*(volatile int *)&word) {} // volatile
    }
  }
  CASE("escaped") {
    KERNEL if (IN_TEAM_2(70)) {
      for (;;) {
        total = 1;
        if (__atomic_compare_exchange_n(&word, &total, 2, 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) break; // escaped
      }
    }
  }
  CASE("lock") {
    KERNEL if (IN_TEAM_2(70) || IN_TEAM_2(71)) {
      while (__atomic_exchange_n(&word, 1, __ATOMIC_ACQUIRE)) {} // lock
      total++;
      __atomic_store_n(&word, 0, __ATOMIC_RELEASE);
    }
  }
  CASE("barrier") {
    KERNEL {
      if (omp_get_team_num() == 2 && omp_get_thread_num() >= 70) {
        __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
#pragma omp barrier // barrier
        __atomic_fetch_add(&word, total, __ATOMIC_RELAXED);
      }
    }
  }
  CASE("shuffle") { KERNEL if (IN_TEAM_2(70)) total = read_next_lane(__atomic_fetch_add(&word, 1, __ATOMIC_RELAXED)); }
  CASE("mask") { KERNEL if (IN_TEAM_2(70) || IN_TEAM_2(71)) total = disagree(IN_TEAM_2(70)); }
  CASE("recursion") { KERNEL if (IN_TEAM_2(70)) total = descend(word); }
  CASE("frame") { KERNEL if (IN_TEAM_2(70)) total = large_frame(word); }
  CASE("unmapped") {
    KERNEL if (IN_TEAM_2(70)) *(int *)host_address = 1; // unmapped
  }
  CASE("private") {
    KERNEL {
      if (IN_TEAM_2(0)) publish(&leaked, __builtin_alloca(sizeof(int)));
#pragma omp barrier
      if (IN_TEAM_2(70)) total = *leaked; // private
    }
  }
  CASE("misaligned") {
    KERNEL if (IN_TEAM_2(70)) total = *(int *)((char *)block + 2 + word); // misaligned
  }
  CASE("freed") {
    omp_target_free(block, 0);
    KERNEL if (IN_TEAM_2(70)) total = *block; // freed
  }
  CASE("copy") omp_target_memcpy(block, host, 4, 97, 0, 0, omp_get_initial_device());
  CASE("heap") {
    KERNEL if (IN_TEAM_2(70)) publish(&leaked, malloc(9 << 20));
    total = leaked != NULL;
  }
  CASE("barriers") {
    KERNEL if (omp_get_team_num() == 2 && omp_get_thread_num() >= 64) {
      __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
#pragma omp barrier // barriers
      __atomic_fetch_add(&word, 1, __ATOMIC_RELAXED);
    } else {
      __atomic_fetch_or(&word, 1, __ATOMIC_RELAXED);
#pragma omp barrier
      __atomic_fetch_or(&total, 1, __ATOMIC_RELAXED);
    }
  }
  CASE("division") {
    KERNEL if (IN_TEAM_2(70)) total = (total + 7) / word; // division
  }
  printf("survived with %d\n", total);
}
