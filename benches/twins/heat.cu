#include "heat.cuh"

int main() { measure_heat("heat_20_steps"); }
