// Diffusion round a ring, which the ranks share. Each keeps its part on its GPU, and only the two
// cells at the ends travel.
//
//   OMPI_CC='devicertl cc --arch virtual32' mpicc -O2 halo.c -o halo && mpirun -n 2 ./halo
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

enum { CELLS = 64, STEPS = 8 };

// Cells 0 and CELLS + 1 are copies of the neighbours' end cells.
static void exchange(double *u, int left, int right) {
#pragma omp target update from(u[1 : 1])
#pragma omp target update from(u[CELLS : 1])
  double ends[] = {u[1], u[CELLS]}, halo[2];
  MPI_Sendrecv(&ends[0], 1, MPI_DOUBLE, left, 0, &halo[1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(&ends[1], 1, MPI_DOUBLE, right, 1, &halo[0], 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  u[0] = halo[0], u[CELLS + 1] = halo[1];
#pragma omp target update to(u[0 : 1])
#pragma omp target update to(u[CELLS + 1 : 1])
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (omp_get_num_devices() > 0) omp_set_default_device(rank % omp_get_num_devices());

  double u[CELLS + 2] = {0}, next[CELLS + 2], heat = 0;
  u[1] = rank == 0 ? 65536 : 0;
#pragma omp target data map(to : u) map(alloc : next)
  {
    for (int step = 0; step < STEPS; step++) {
      exchange(u, (rank + ranks - 1) % ranks, (rank + 1) % ranks);
#pragma omp target teams distribute parallel for
      for (int i = 1; i <= CELLS; i++) next[i] = (u[i - 1] + 2 * u[i] + u[i + 1]) / 4;
#pragma omp target teams distribute parallel for
      for (int i = 1; i <= CELLS; i++) u[i] = next[i];
    }
#pragma omp target teams distribute parallel for reduction(+ : heat)
    for (int i = 1; i <= CELLS; i++) heat += u[i];
  }
  printf("rank %d holds %.0f\n", rank, heat);
  return MPI_Finalize();
}
