// Built once as a library and once as the program. Each then has a device image that prints.
#include <stdio.h>

#ifdef LIBRARY
int in_library(void) {
#else
int in_library(void);
static int in_program(void) {
#endif
  int printed = 0;
#pragma omp target map(printed)
  for (int line = 0; line < 20; line++) printed += printf("a line\n") > 0;
  return printed;
}

#ifndef LIBRARY
int main(void) { printf("%d lines\n", in_library() + in_program()); }
#endif
