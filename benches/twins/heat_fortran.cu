#include "heat.cuh"

int main() { measure_heat("heat_in_fortran"); }
