// The C library works in a kernel: strings, memory, characters, numbers, sorting, complex functions,
// large atomics and output. A program's own definition wins, and `abort` and `exit` stop the kernel.
// compile: -Wno-atomic-alignment -Wno-absolute-value -latomic
// prints: puts, fputs 12 fwrite
// stops abort: abort was called
// stops exit: exit(3) was called
// stops file: only to stdout and stderr
#include "check.h"
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#define FUNCTIONS(F) F(cexp) F(clog) F(csqrt) F(csin) F(ccos) F(ctan) F(csinh) F(ccosh) F(ctanh) F(casin) \
  F(cacos) F(catan) F(casinh) F(cacosh) F(catanh) F(conj) F(cproj) F(cabs) F(carg)
enum { RESULTS = 2 * 20, ITEMS = 70 };

struct triple {
  int a, b, c;
};

#pragma omp begin declare target
size_t strxfrm(char *to, const char *from, size_t room) { return 77; }

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void complex_results(double complex z, double complex *results) {
#define BOTH(name) *results++ = name(z), *results++ = name##f(z);
  FUNCTIONS(BOTH)
  *results++ = cpow(z, z / 5), *results++ = cpowf(z, z / 5);
}

static int describe(char *text, int i) {
  return snprintf(text, 64, "%s %-4d|%#lx %.3f %g %c", "item", i - 5, 1L << i % 60, i / 7.0, 1e-3 * i * i * i, 'a' + i % 26);
}

static void strings(int one) {
  char text[32], *end;
  memset(text, 'x', 31 + one);
  strncpy(text, opaque("kernel"), 7 + one);
  CHECK(!memcmp(text, "kernel\0\0x", 8 + one));
  CHECK_EQ(strlen(strcat(text, opaque(" code"))), 11);
  CHECK(strcmp(text, opaque("kernels")) < 0);
  memmove(text + 2, text, 11 + one);
  memcpy(text, opaque("A "), 1 + one);
  CHECK_EQ(strstr(text, opaque("code")) - text, 9);
  CHECK_EQ(strchr(text, 'l') - text, 7);
  CHECK(isupper(text[0]) && isspace(text[1]) && !(isdigit)(text[2]) && toupper(text[2]) == 'K');
  CHECK_EQ(strxfrm(text, text + 1, 0), 77);

  errno = 0;
  CHECK_EQ(strtol(opaque(" -0x1fz"), &end, 0), -31);
  CHECK(*end == 'z' && strtod(opaque("2.5e-1"), 0) == 0.25 && atoi(opaque("42")) == 42 && errno == 0);
  CHECK(strtof(opaque("1e50"), 0) == INFINITY && errno == ERANGE);
  CHECK(div(-7 * one, 2).rem == -1 && ldiv(9L << 32, 4 * one).quot == 9L << 30 && labs(-one) == 1);

  int sorted[20], key = 13;
  for (int i = 0; i < 20; i++) sorted[i] = i * 7 * one % 20;
  qsort(sorted, 20, sizeof(int), by_value);
  CHECK_EQ((int *)bsearch(&key, sorted, 20, sizeof(int), by_value) - sorted, 13);

  __int128 wide = ((__int128)one << 100) + 12345;
  CHECK(wide / (1000 * one) * 1000 + wide % (1000 * one) == wide && (__int128)(double)(wide >> 90 << 90) == wide - 12345);
}
#pragma omp end declare target

int main(int argc, char **argv) {
  const int one = argc > 0, fault = argc > 1 ? argv[1][0] : 0;
  double complex z = 0.3 * one - 1.4 * I, got[RESULTS], want[RESULTS], sum = 0;
  unsigned long host_file = (unsigned long)stdin;
#pragma omp target map(to : z) map(from : got)
  {
    strings(one);
    complex_results(z, got);
    puts("");
    fputs("puts, fputs", stdout);
    fprintf(stdout, " %d", 12 * one);
    fwrite(" fwrite", 1, 7, stdout);
    putchar('\n');
    fflush(stdout);
    if (fault == 'f') fputs("lost", (FILE *)host_file);
  }
  complex_results(z, want);
  for (int i = 0; i < RESULTS; i++) CHECK_EQ(cabs(got[i] - want[i]) < (i % 2 ? 1e-6 : 1e-14) ? -1 : i, -1);

  char texts[ITEMS][64], text[64];
  int lengths[ITEMS];
  struct triple counts = {0, 0, 0};
#pragma omp target teams distribute parallel for map(from : texts, lengths) map(sum, counts)
  for (int i = 0; i < ITEMS; i++) {
    if (fault == 'a') abort();
    if (fault == 'e') {
      fprintf(stderr, "item %d is bad\n", i);
      exit(3);
    }
    lengths[i] = describe(texts[i], i);
#pragma omp atomic
    sum += 1 + 2 * I;
    struct triple old, new;
    __atomic_load(&counts, &old, __ATOMIC_RELAXED);
    do new = (struct triple){old.a + 1, old.b + 2, old.c + 3};
    while (!__atomic_compare_exchange(&counts, &old, &new, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
  }
  for (int i = 0; i < ITEMS; i++) CHECK(lengths[i] == describe(text, i) && !strcmp(text, texts[i]));
  CHECK(sum == ITEMS + 2 * ITEMS * I && counts.a == ITEMS && counts.c == 3 * ITEMS);
  return report();
}
