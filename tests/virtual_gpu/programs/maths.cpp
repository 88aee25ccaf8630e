// All of C's maths library, and C++'s complex numbers, give the host's results on the device.
#include <cmath>
#include <complex>
#include <cstdio>

#pragma omp begin declare target
template <class Real> int evaluate(Real x, Real y, Real *out) {
  using namespace std;
  int exponent, quotient, count = 0;
  Real whole;
  const complex<Real> z(x, y), w(y, -x);
  const Real results[] = {
      acos(x), acosh(y), asin(x), asinh(x), atan(x), atan2(x, y), atanh(x), cbrt(x), ceil(x),
      copysign(x, -y), cos(x), cosh(x), erf(x), erfc(x), exp(x), exp2(x), expm1(x), fabs(-x),
      fdim(y, x), floor(y), fma(x, y, x), fmax(x, y), fmin(x, y), fmod(y, x), frexp(y, &exponent),
      Real(exponent), hypot(x, y), Real(ilogb(y)), ldexp(x, 3), lgamma(x), Real(llrint(y)),
      Real(llround(y)), log(x), log10(x), log1p(x), log2(x), logb(y), Real(lrint(y)),
      Real(lround(y)), modf(y, &whole), whole, nearbyint(y), nextafter(x, y), pow(x, y),
      Real(pow(x, 3)), remainder(y, x), remquo(y, x, &quotient), Real(quotient & 7), rint(y),
      round(y), scalbln(x, 2), scalbn(x, 2), sin(x), sinh(x), sqrt(x), tan(x), tanh(x), tgamma(x),
      trunc(y), Real(isnan(sqrt(-x))), Real(isnan(x)), Real(isinf(y / (x - x))), Real(isinf(x)),
      Real(isfinite(x)), Real(isfinite(y / (x - x))), Real(signbit(-x)), Real(signbit(x)),
      Real(isnormal(x)), Real(fpclassify(x)), Real(abs(int(-y))), Real(llabs((long long)-y)),
      Real(j0(x)), Real(j1(x)), Real(jn(2, y)), Real(y0(x)), Real(y1(x)), Real(yn(2, y)),
      Real(exp10(x)), (z * w).real(), (z / w).imag(), abs(z), arg(z), exp(z).real(), log(z).imag(),
      sqrt(z).real(), sin(z).imag(), tanh(z).real(), pow(z, w).real(), polar(x, y).imag()};
  for (Real result : results) out[count++] = result;
  return count;
}
#pragma omp end declare target

template <class Real> void compare(Real x, Real y, Real tolerance) {
  Real host[100], device[100];
  const int count = evaluate(x, y, host);
#pragma omp target map(from : device)
  evaluate(x, y, device);
  int same = 0;
  for (int i = 0; i < count; i++) {
    if (std::fabs(host[i] - device[i]) <= tolerance * std::fabs(host[i])) same++;
    else printf("result %d is %g, not %g\n", i, double(device[i]), double(host[i]));
  }
  printf("%d of %d\n", same, count);
}

int main(int count, char **) {
  compare(0.3f * count, 2.75f * count, 1e-4f);
  compare(0.3 * count, 2.75 * count, 1e-12);
}
