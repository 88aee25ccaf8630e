// The least program that shows where its kernel ran.
#include <omp.h>
#include <stdio.h>

int main(void) {
  int on_host = 1;
#pragma omp target map(on_host)
  on_host = omp_is_initial_device();
  puts(on_host ? "host" : "device");
}
