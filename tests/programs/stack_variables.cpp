// A generic kernel's workers reach every variable that a region shares, also those that clang leaves on
// the main thread's stack. A variable with an allocator is still one for each thread that declares it.
// with: parts/stack_variables_lib.cpp
#include "cases.h"
#include "parts/stack_variables.h"

enum { TEAMS = 3, THREADS = 128 };

#pragma omp begin declare target
struct Counter {
  int count = 0;
  Counter() = default;
  explicit Counter(int trips) { run(trips); }
  void run(int trips) {
#pragma omp parallel for
    for (int i = 0; i < trips; i++) add(&count, 1);
  }
};

template <class Body> static void for_all(int trips, const Body &body) {
#pragma omp parallel for
  for (int i = 0; i < trips; i++) body(i);
}

struct View {
  Counter &counter;
  explicit View(Counter &counter) : counter(counter) {}
};

static int in_a_function() {
  Counter counter;
  counter.run(50);
  return counter.count;
}
#pragma omp end declare target

#define GENERIC(...) PRAGMA(omp target teams num_teams(TEAMS) thread_limit(THREADS) __VA_ARGS__)

CASE(objects) {
  GENERIC() {
    Counter named, constructed(70), viewed;
    named.run(100);
    View view(viewed);
    for_all(30, [view](int) { add(&view.counter.count, 1); });
    CHECK_EQ(named.count + constructed.count + viewed.count + in_a_function(), 250);
  }
}

CASE(method_in_another_file) {
  GENERIC() {
    Elsewhere object;
    object.run(100);
    CHECK_EQ(object.count, 100);
  }
}

CASE(temporaries) {
  GENERIC() {
    int sum = 0, step = 2 + omp_get_team_num();
    for_all(100, [&sum, step](int) { add(&sum, step); });
    CHECK_EQ(sum, 100 * step);
  }
}

#define IN_REGION(statement)                                                                                           \
  opaque(nullptr);                                                                                                     \
  PRAGMA(omp parallel for) for (int i = 0; i < 100; i++) statement;

CASE(private_copies) {
  int unset, scalar = 1, row[2] = {1, 2}, length = 5, varying[length], sum = 0;
  Counter object;
  varying[4] = 4;
#pragma omp target private(unset) firstprivate(scalar, row, object, varying)
  {
    unset = 0;
    IN_REGION((add(&unset, 1), add(&scalar, 1), add(&row[1], 1), add(&object.count, 1), add(&varying[4], 1)))
    CHECK_EQ(unset + scalar + row[1] + object.count + varying[4], 507);
  }
  GENERIC(private(unset) firstprivate(scalar, row, object) reduction(+ : sum)) {
    unset = 0;
    IN_REGION((add(&unset, 1), add(&scalar, 1), add(&row[1], 1), add(&object.count, 1), add(&sum, 1)))
    CHECK_EQ(unset + scalar + row[1] + object.count, 403);
  }
  CHECK_EQ(sum, TEAMS * 100);
#pragma omp target teams distribute num_teams(TEAMS) private(unset) firstprivate(row) lastprivate(scalar) map(scalar)
  for (int outer = 0; outer < 7; outer++) {
    unset = scalar = row[1] = 0;
    IN_REGION((add(&unset, 1), add(&scalar, outer), add(&row[1], 1)))
    CHECK_EQ(unset + row[1], 200);
  }
  CHECK_EQ(scalar, 600);
}

// clang globalizes these originals, and would use the same memory for their copies.
CASE(copies_of_globalized) {
#pragma omp target
  {
    int row[2] = {5, 5}, sum = 1, kept = 2;
    opaque(&sum), opaque(&kept);
#pragma omp simd reduction(+ : row, sum) private(kept)
    for (int j = 0; j < 2; j++) row[j]++, sum++, kept = 0;
    CHECK(row[0] == 6 && sum == 3 && kept == 2);
  }
  GENERIC() {
    int kept = 2, i = 3;
    add(&kept, 0), add(&i, 0);
#pragma omp distribute private(kept)
    for (i = 0; i < TEAMS; i++) {
      kept = 0;
      IN_REGION(add(&kept, 1))
      CHECK_EQ(kept, 100);
    }
    CHECK(kept == 2 && i == 3);
  }
}

#define EACH_THREAD_HAS(variable)                                                                                      \
  {                                                                                                                    \
    int me = omp_get_team_num() * THREADS + omp_get_thread_num();                                                      \
    *(int *)opaque(&variable) = me;                                                                                    \
    PRAGMA(omp barrier) CHECK_EQ(variable, me);                                                                        \
  }

#define ALLOCATED_BY(allocator_)                                                                                       \
  GENERIC(uses_allocators(allocator_))                                                                                 \
  PRAGMA(omp parallel private(outer) allocate(allocator_ : outer)) EACH_THREAD_HAS(outer[2])

CASE(allocate_clause) {
  int outer[3];
  ALLOCATED_BY(omp_default_mem_alloc)
  ALLOCATED_BY(omp_large_cap_mem_alloc)
  ALLOCATED_BY(omp_high_bw_mem_alloc)
  ALLOCATED_BY(omp_low_lat_mem_alloc)
  ALLOCATED_BY(omp_cgroup_mem_alloc)
  ALLOCATED_BY(omp_pteam_mem_alloc)
  ALLOCATED_BY(omp_const_mem_alloc)
}

CASE(allocate_directive) {
  GENERIC() {
    int ours, tile[THREADS], large[50000];
#pragma omp allocate(ours, large) allocator(omp_default_mem_alloc)
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
    ours = large[49999] = omp_get_team_num();
#pragma omp parallel
    {
      int mine;
#pragma omp allocate(mine) allocator(omp_high_bw_mem_alloc)
      tile[omp_get_thread_num()] = ours + large[49999];
      EACH_THREAD_HAS(mine)
      CHECK_EQ(tile[0], 2 * omp_get_team_num());
    }
  }
}

CASE(shared_through_a_task) {
  GENERIC() {
#pragma omp distribute
    for (int team = 0; team < TEAMS; team++) {
#pragma omp task
      {
        int count = 0;
#pragma omp task shared(count)
#pragma omp parallel for
        for (int i = 0; i < 50; i++) add(&count, 1);
#pragma omp taskwait
        CHECK_EQ(count, 50);
      }
    }
  }
}
