// The launch library's pool, gathered copies and staged copies leave mapping as it is.
// env: DEVICERTL_LAUNCH=fast
// only: nvidia
// prints: host 1, device 2, host 3
// unchecked: the pool of `DEVICERTL_LAUNCH=fast` hides allocations from the checker
#include "check.h"
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 40, THREADS = 4 };

static void add_one(unsigned char *bytes, int count) {
#pragma omp target map(tofrom : bytes[0 : count])
  for (int i = 0; i < count; i++) bytes[i]++;
}

// Each size and alignment of a piece, and the sizes at which a copy takes another way.
static void copy_every_shape(void) {
  // A copy is a piece only if another travels with it.
  static unsigned char bytes[140000], beside;
  const int sizes[] = {1, 2, 3, 7, 8, 9, 15, 31, 255, 257, 1023, 1024, 1025};
  for (int offset = 0; offset < 8; offset++)
    for (int which = 0; which < COUNT(sizes); which++) {
      int size = sizes[which];
      for (int i = 0; i < 1100; i++) bytes[i] = i * 7;
#pragma omp target data map(to : bytes[0 : 1100], beside)
      {
        for (int i = 0; i < 1100; i++) bytes[i] = i * 3;
#pragma omp target update to(bytes[offset : size], beside)
        add_one(bytes, 1100);
        memset(bytes, 0, 1100);
#pragma omp target update from(bytes[offset : size + 1], beside)
      }
      for (int i = 0; i < 1100; i++) {
        int want = i < offset || i > offset + size ? 0 : i * (i == offset + size ? 7 : 3) + 1;
        CHECK_EQ(bytes[i], (unsigned char)want);
      }
    }
  for (int size = 131060; size < 131080; size += 8) {
    memset(bytes, 5, sizeof bytes);
    add_one(bytes, size);
    CHECK_EQ(bytes[0] + bytes[size - 1] + bytes[size], 17);
  }
}

static void count_references(int device) {
  unsigned char x = 1;
#pragma omp target enter data map(to : x)
#pragma omp target enter data map(to : x)
  add_one(&x, 1);
  CHECK_EQ(x, 1);
#pragma omp target exit data map(from : x)
  CHECK_EQ(x, 1);
  CHECK(omp_target_is_present(&x, device));
  x = 10;
#pragma omp target map(always, tofrom : x)
  x++;
  CHECK_EQ(x, 11);
  add_one(&x, 1);
  unsigned char *pointer = &x, seen = 0;
#pragma omp target data use_device_ptr(pointer)
  omp_target_memcpy(&seen, pointer, 1, 0, 0, omp_get_initial_device(), device);
  CHECK_EQ(seen, 12);
#pragma omp target exit data map(from : x)
  CHECK_EQ(x, 12);
  CHECK(!omp_target_is_present(&x, device));
}

struct row {
  int length, *values;
};
#pragma omp declare mapper(struct row row) map(row, row.values[0 : row.length])

// More pieces than one launch of the copying kernel takes, with pointers attached inside them.
static void map_through_a_mapper(void) {
  enum { ROWS = 100 };
  static int values[ROWS][ROWS];
  struct row rows[ROWS];
  for (int r = 0; r < ROWS; r++) {
    rows[r] = (struct row){r + 1, values[r]};
    for (int i = 0; i < ROWS; i++) values[r][i] = i;
  }
#pragma omp target map(rows[0 : ROWS])
  for (int r = 0; r < ROWS; r++)
    for (int i = 0; i < rows[r].length; i++) rows[r].values[i] += r;
  for (int r = 0; r < ROWS; r++) {
    CHECK(rows[r].values == values[r]);
    for (int i = 0; i < ROWS; i++) CHECK_EQ(values[r][i], i <= r ? i + r : i);
  }
}

// Threads that map one table at once rely on each other's copies.
static int table[64];
static void *reduce_often(void *device) {
  for (int round = 0; round < ROUNDS; round++) {
    long sum = round;
    int most = -1;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(32) device((long)device) \
    reduction(+ : sum) reduction(max : most) map(to : table)
    for (int i = 0; i < 64; i++) {
      sum += table[i];
      most = table[i] > most ? table[i] : most;
    }
    CHECK_EQ(sum, round + 63 * 32);
    CHECK_EQ(most, 63);
  }
  return 0;
}

static void reduce_on_threads(void) {
  for (int i = 0; i < 64; i++) table[i] = i;
  pthread_t threads[THREADS];
  for (long t = 0; t < THREADS; t++)
    pthread_create(&threads[t], 0, reduce_often, (void *)(t % omp_get_num_devices()));
  for (int t = 0; t < THREADS; t++) pthread_join(threads[t], 0);
}

// The pass loads such variables together, before it stores any.
static void update_one_variable_by_two_names(void) {
  long sum = 0, number = 1, *first = &number, *second = &number;
  for (int round = 0; round < 3; round++) {
#pragma omp target teams num_teams(1) thread_limit(1) reduction(+ : sum) map(first[0 : 1], second[0 : 1])
    {
      sum += 1;
      *first += 2;
      *second *= 5;
    }
  }
  CHECK_EQ(sum, 3);
  CHECK_EQ(number, 435);
}

// An odd size and start, copied often enough for its block to be kept and the buffers to be pinned.
static void copy_large_arrays(void) {
  const long count = (5 << 20) + 3, stride = 4099;
  int *all = malloc((count + 2) * sizeof(int)), *values = all + 1;
  for (int round = 0; round < 4; round++) {
    for (long i = -1; i <= count; i++) values[i] = i + round;
#pragma omp target map(tofrom : values[0 : count])
    for (long i = 0; i < count; i += stride) values[i] = -values[i];
    long wrong = 0;
    for (long i = -1; i <= count; i++) wrong += values[i] != (i % stride ? i + round : -i - round);
    CHECK_EQ(wrong, 0);
  }
  free(all);
}

static void print_in_order(void) {
  printf("host 1, ");
  fflush(stdout);
#pragma omp target
  printf("device %d, ", 2);
  printf("host 3\n");
}

// A child cannot use its parent's GPU, but it can end, and the parent can go on.
static void fork_a_child(void) {
  fflush(stdout);
  pid_t child = fork();
  if (!child) _exit(7);
  int status;
  waitpid(child, &status, 0);
  CHECK_EQ(WEXITSTATUS(status), 7);
}

int main(void) {
  copy_every_shape();
  for (int device = omp_get_num_devices() - 1; device >= 0; device--) {
    omp_set_default_device(device);
    count_references(device);
    map_through_a_mapper();
  }
  fork_a_child();
  reduce_on_threads();
  update_one_variable_by_two_names();
  copy_large_arrays();
  print_in_order();
  return report();
}
