// Shows what reaches a program: its arguments and its input. It exits with its argument count.
#include <signal.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int count = 0;
#pragma omp target map(from : count)
  count = argc;
  for (int i = 1; i < argc; i++)
    printf("[%s]", argv[i]);
  for (int letter; (letter = getchar()) != EOF;)
    putchar(letter);
#ifdef SIGNAL
  raise(SIGNAL);
#endif
  return count;
}
