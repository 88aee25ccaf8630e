// Prints the UID of the device that target regions use.
#include <omp.h>
#include <stdio.h>

int main(void) {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  puts(omp_get_uid_from_device(omp_get_default_device()));
  return on_host;
}
