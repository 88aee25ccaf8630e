// C++ on the device: virtual calls, new and delete, lambdas, maths and calls through host pointers.
// compile: -fopenmp-version=52
// stops pure: pure virtual
#include "check.h"
#include <math.h>

#pragma omp begin declare target
extern "C" void __cxa_pure_virtual();

struct Shape {
  virtual int area() const = 0;
  virtual void copy() = delete;
};
struct Square final : Shape {
  int side;
  Square(int side) : side(side) {}
  int area() const override { return side * side; }
};

template <class Body> static void for_each(int n, Body given) {
  Body body = given; // clang leaves a parameter on one thread's stack
#pragma omp parallel for
  for (int i = 0; i < n; i++) body(i);
}
#pragma omp end declare target

int twice(int x) { return 2 * x; }
int negate(int x) { return -x; }
int square(int x) { return x * x; }
#pragma omp declare target enter(twice, negate, square) indirect

// clang 22 does not translate the address itself.
extern "C" int (*__llvm_omp_indirect_call_lookup(int (*)(int)))(int);

int main(int argc, char **) {
  int areas = 0;
#pragma omp target teams distribute num_teams(3) map(areas)
  for (int team = 0; team < 3; team++) {
    // clang leaves what a lambda captures by reference on one thread's stack.
    int *total = &areas;
    for_each(50, [=](int i) {
      Square *shape = new Square(i);
      if (argc > 1 && i == 7) __cxa_pure_virtual(); // on NVIDIA, clang puts null in the vtable
      add(total, static_cast<Shape *>(opaque(shape))->area());
      delete shape;
      CHECK(fabs(pow(sin(i * 0.5), 2.0) + pow(cos(i * 0.5), 2.0) - 1) < 1e-12);
    });
  }
  CHECK_EQ(areas, 3 * 40425);

  int (*functions[])(int) = {twice, negate, square};
  for (auto function : functions) {
    int result = 0;
#pragma omp target map(result) firstprivate(function)
    {
      auto callee = function;
      ON_DEVICE(callee = __llvm_omp_indirect_call_lookup(callee);)
      result = callee(7);
    }
    CHECK_EQ(result, function(7));
  }
  return report();
}
