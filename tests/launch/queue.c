// A library whose region is still queued when the call returns.
void queue(int *value, int step) {
#pragma omp target is_device_ptr(value) depend(inout : value[0]) nowait
  *value = 2 * *value + step;
}
