// A function-local static is initialised once, by one thread, and the others wait for its value.
#include "check.h"

#pragma omp begin declare target
int runs[8];

static int counted(int which, int value) {
  add(&runs[which], 1);
  return value;
}

static int plain(int seed) {
  static int value = counted(0, seed);
  return value;
}

struct Table {
  int cells[100];
  explicit Table(int seed) {
    for (int &cell : cells) cell = seed;
    counted(1, 0);
  }
  ~Table() { cells[0] = 0; }
};

inline const Table &table(int seed) {
  static Table value(seed);
  return value;
}

template <int WHICH> int of_template(int seed) {
  static const int value = counted(WHICH, seed > 0 ? seed : -seed);
  return value;
}

// Its initialiser needs another static, which other lanes may be initialising.
static int nested(int seed) {
  static int value = counted(4, of_template<3>(seed)), second = counted(5, value);
  return second;
}

static int under_lock(int seed) {
  static int value = [=] {
#pragma omp critical
    runs[6]++;
    return seed;
  }();
  return value;
}

static int in_serial_code(int seed) {
  static int value = counted(7, seed);
  return value;
}
#pragma omp end declare target

int main(int argc, char **) {
  const int seed = 41 + argc;
  for (int launch = 0; launch < 2; launch++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 500; i++) {
      CHECK_EQ(plain(seed + launch), seed);
      const Table &made = table(seed + launch);
      CHECK_EQ(made.cells[99], seed);
      CHECK_EQ(i % 3 == 0 ? of_template<2>(seed) : i % 3 == 1 ? of_template<3>(seed) : nested(seed), seed);
      if (i % 7 == 6) CHECK_EQ(under_lock(seed), seed);
    }
#pragma omp target teams num_teams(5) thread_limit(40)
    {
      int value = in_serial_code(seed + launch);
#pragma omp parallel
      CHECK_EQ(value, seed);
    }
  }
#pragma omp target
  for (int count : runs) CHECK_EQ(count, 1);
  return report();
}
