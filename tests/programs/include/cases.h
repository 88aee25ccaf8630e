// A main() that runs each CASE of a C++ file, or only the one that its argument names.
#pragma once
#include "check.h"
#include <string.h>

struct Case {
  const char *name;
  void (*run)();
  Case *next = nullptr;
  static inline Case *first, **end = &first;
  Case(const char *name, void (*run)()) : name(name), run(run) { *end = this, end = &next; }
};

#define CASE(name)                                                                                                     \
  static void name();                                                                                                  \
  static Case case_##name(#name, name);                                                                                \
  static void name()

int main(int count, char **arguments) {
  int ran = 0;
  for (Case *it = Case::first; it; it = it->next)
    if (count < 2 || !strcmp(arguments[1], it->name)) it->run(), ran++, stop_on_failure(it->name, 0);
  CHECK(ran > 0);
  return report();
}
