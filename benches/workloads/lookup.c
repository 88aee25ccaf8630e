// Monte Carlo table look-ups, as in neutron transport: a binary search and gathers of uneven length.
#include "bench.h"
enum { POINTS = 1 << 16, NUCLIDES = 32, PARTICLES = 1 << 21 };

static uint32_t energy_at(int point) { return point * 65536u + (scramble(point) >> 17); }

static double cross_section(const uint32_t *energies, const double *table, int particle) {
  uint32_t energy = scramble(particle), material = scramble(energy);
  int low = 0, high = POINTS - 1;
  while (high - low > 1) {
    int middle = (low + high) / 2;
    if (energies[middle] > energy) high = middle;
    else low = middle;
  }
  double total = 0;
  for (uint32_t k = 0; k <= material % 12; k++) total += table[low * NUCLIDES + (material / 16 + 5 * k) % NUCLIDES];
  return total;
}

struct tally {
  double total;
  long absorbed;
};

static struct tally simulate(const uint32_t *energies, const double *table) {
  double total = 0;
  long absorbed = 0;
#pragma omp target teams distribute parallel for reduction(+ : total, absorbed) map(to : energies[ : POINTS], table[ : POINTS * NUCLIDES])
  for (int particle = 0; particle < PARTICLES; particle++) {
    double sigma = cross_section(energies, table, particle);
    total += sigma;
    absorbed += sigma > 1000;
  }
  return (struct tally){total, absorbed};
}

int main(void) {
  uint32_t *energies = malloc(POINTS * sizeof *energies);
  double *table = malloc(POINTS * NUCLIDES * sizeof *table);
  for (int i = 0; i < POINTS; i++) energies[i] = energy_at(i);
  for (int i = 0; i < POINTS * NUCLIDES; i++) table[i] = sample(1, i);
  struct tally tally, wanted = {0};
  for (int particle = 0; particle < PARTICLES; particle++) {
    double sigma = cross_section(energies, table, particle);
    wanted.total += sigma;
    wanted.absorbed += sigma > 1000;
  }
#pragma omp target data map(to : energies[ : POINTS], table[ : POINTS * NUCLIDES])
  MEASURE_RESULT("lookup_2^21", tally, simulate(energies, table), !memcmp(&tally, &wanted, sizeof tally));
}
