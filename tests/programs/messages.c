// Text from the device reaches the user: printf, warnings, and the reasons for which a kernel stops.
// prints: team 1 thread 33: -5 4000000000 1.50 x text
// prints: a device warning
// stops assert: argc == 1
// stops assert: messages.c
// stops fatal: a fatal device error
#undef NDEBUG
#include "check.h"
#include <assert.h>
#include <string.h>

int main(int argc, char **argv) {
  const int fatal = argc > 1 && !strcmp(argv[1], "fatal");
#pragma omp target teams num_teams(2) thread_limit(64)
#pragma omp parallel
  if (omp_get_team_num() == 1 && omp_get_thread_num() == 33) {
    printf("team %d thread %u: %d %ld %.2f %c %s\n", omp_get_team_num(), omp_get_thread_num(), -5, 4000000000L, 1.5, 'x', "text");
#pragma omp error at(execution) severity(warning) message("a device warning")
    if (fatal) {
#pragma omp error at(execution) severity(fatal) message("a fatal device error")
    }
    assert(argc == 1);
  }
  return report();
}
