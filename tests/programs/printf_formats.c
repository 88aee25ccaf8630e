// printf takes arguments of mixed sizes, long texts and many strings, from many threads at once.
// prints: no arguments
// prints: [1 2.50 3 -4000000000 z ff 1e+10]
// prints: [first|  second|thi|on the stack]
// prints: [0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz]
// prints: [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20]
// prints: team 0, thread 0 is even
// prints: team 0, thread 33 is odd
// prints: team 1, thread 11 is odd
// prints: team 1, thread 66 is even
#include "check.h"

#define DIGITS "0123456789abcdefghijklmnopqrstuvwxyz"

int main(void) {
#pragma omp target
  {
    char local[] = "on the stack";
    printf("no arguments\n");
    printf("[%d %.2f %d %ld %c %x %g]\n", 1, 2.5, 3, -4000000000L, 'z', 255, 1e10);
    printf("[%s|%8s|%.3s|%s]\n", "first", "second", "third", local);
    printf("[" DIGITS DIGITS "%s]\n", DIGITS DIGITS);
    printf("[%d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d]\n", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13,
           14, 15, 16, 17, 18, 19, 20);
  }
#pragma omp target teams num_teams(2) thread_limit(70)
#pragma omp parallel
  {
    int me = omp_get_thread_num();
    if (me % 11 == 0) CHECK(printf("team %d, thread %d is %s\n", omp_get_team_num(), me, me % 2 ? "odd" : "even") > 0);
  }
  return report();
}
