// cancel-var is false on the device: cancel does nothing, and cancellable barriers are still barriers.
#include "check.h"

int main(void) {
  int phase[70] = {0}, iterations = 0, sections = 0, tasks = 0;
#pragma omp target parallel num_threads(70) map(phase, iterations, sections, tasks)
  {
    int me = omp_get_thread_num(), team = omp_get_num_threads();
    phase[me] = 1;
#pragma omp cancel parallel if (me == 3)
#pragma omp barrier
    CHECK_EQ(phase[team - 1 - me], 1);
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 200; i++) {
#pragma omp cancel for if (i == 5)
#pragma omp cancellation point for
      add(&iterations, 1);
    }
    CHECK_EQ(iterations, 200);
#pragma omp sections
    {
      {
#pragma omp cancel sections
        add(&sections, 1);
      }
#pragma omp section
      add(&sections, 1);
    }
#pragma omp taskgroup
#pragma omp task
    {
#pragma omp cancel taskgroup
      add(&tasks, 1);
    }
#pragma omp cancellation point parallel
#pragma omp barrier
    CHECK_EQ(tasks, team);
  }
  CHECK_EQ(sections, 2);
  return report();
}
