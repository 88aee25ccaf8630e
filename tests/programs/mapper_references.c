// An item with a mapper has a reference count like any other.
#include "check.h"

struct row {
  int length, *values;
};
#pragma omp declare mapper(struct row row) map(row, row.values[0 : row.length])

struct table {
  int tag;
  struct row first, *rest;
};
#pragma omp declare mapper(struct table table) map(table.tag, table.first, table.rest, table.rest[0 : 2])

static int is_present(void *address) { return omp_target_is_present(address, omp_get_default_device()); }

static void map_rows(int count) {
  struct row *rows = malloc(count * sizeof *rows), *last = &rows[count - 1];
  int *values = calloc(count, sizeof *values);
  for (int round = 1; round <= 2; round++) {
    for (int r = 0; r < count; r++) rows[r] = (struct row){r == count - 1, &values[r]};
#pragma omp target map(rows[0 : count])
    rows[count - 1].values[0] += rows[count - 1].length;
    CHECK_EQ(values[count - 1], round);
    CHECK(!is_present(rows) && !is_present(last->values));
  }

#pragma omp target enter data map(to : rows[0 : count])
  int seen = 0;
  last->length = 0;
#pragma omp target map(rows[0 : count]) map(from : seen)
  seen = rows[count - 1].length;
  CHECK_EQ(seen, 1);
  CHECK_EQ(last->length, 0);
  last->length = 1;
#pragma omp target exit data map(release : rows[0 : count])
  CHECK(!is_present(rows));
  free(rows), free(values);
}

static void map_one_row(void) {
  int value = 1;
  struct row row = {1, &value};
#pragma omp target
  row.values[0]++;
  CHECK_EQ(value, 2);
  CHECK(!is_present(&row) && !is_present(&value));
#pragma omp target data map(row)
  {
#pragma omp target
    row.values[0]++;
    CHECK_EQ(value, 2);
#pragma omp target update from(row)
    CHECK_EQ(value, 3);
    CHECK(is_present(&row));
  }
  CHECK(!is_present(&row) && row.values == &value);
#pragma omp target enter data map(to : row)
#pragma omp target enter data map(to : row)
#pragma omp target exit data map(release : row)
  CHECK(is_present(&row));
#pragma omp target exit data map(release : row)
  CHECK(!is_present(&row));
}

static void map_nested_mappers(void) {
  int values[] = {1, 2, 3};
  struct row rest[] = {{1, &values[1]}, {1, &values[2]}};
  struct table table = {10, {1, &values[0]}, rest};
#pragma omp target map(table)
  table.first.values[0] += table.tag + table.rest[1].values[0];
  CHECK_EQ(values[0], 14);
  CHECK(!is_present(&table) && !is_present(rest) && !is_present(&values[2]));
#pragma omp target map(table.tag, table.first)
  table.first.values[0] += table.tag;
  CHECK_EQ(values[0], 24);
  CHECK(!is_present(&table));
}

struct pair {
  int mapped, left;
};
#pragma omp declare mapper(struct pair pair) map(pair.mapped)

// There are more of them than a member's position has bits for.
static void map_many_components(void) {
  enum { PAIRS = 66000 };
  static struct pair pairs[PAIRS];
  int sum = 0;
  for (int i = 0; i < PAIRS; i++) pairs[i].mapped = 1;
#pragma omp target map(to : pairs) map(sum)
  for (int i = 0; i < PAIRS; i++) sum += pairs[i].mapped;
  CHECK_EQ(sum, PAIRS);
  CHECK(!is_present(pairs));
}

int main(void) {
  map_rows(1);
  map_rows(3);
  map_many_components();
  map_one_row();
  map_nested_mappers();
  return report();
}
