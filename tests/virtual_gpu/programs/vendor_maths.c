// The vendors' functions beyond C's library. The line of the last wrong one is printed.
#include "device.h"
#include <math.h>

#define IS(got, want) (fabs((double)(got) - (want)) <= 1e-6 * fabs((double)(want)) ? 0 : (line = __LINE__))

int main(int one, char **arguments) {
  int line = -1;
#pragma omp target map(line)
  {
    line = one - 1;
    ON_DEVICE(
      const double x = one * 0.25;
      double sine, cosine;
      float sine_f, cosine_f;
      sincos(x, &sine, &cosine), sincospif(x / 2, &sine_f, &cosine_f);
      IS(sine, 0.247403959), IS(cosine, 0.968912422), IS(sine_f, 0.382683432), IS(cosine_f, 0.923879533);
      IS(sinpi(x / 2), 0.382683432), IS(cospif(x / 2), 0.923879533), IS(powi(x, -2), 16);
      IS(rsqrt(x), 2), IS(rcbrtf(x / 2), 2), IS(rhypot(3 * x, 4 * x), 0.8), IS(norm3d(x, 2 * x, 2 * x), 0.75);
      IS(normcdf(x), 0.598706326), IS(__expf(x), 1.284025417), IS(__log2f(x), -2), IS(__logf(x), -1.386294361);
      IS(__sinf(x), 0.247403959), IS(__fdividef(3, x), 12), IS(__frsqrt_rn(x), 2), IS(__saturatef(8 * x), 1);
      IS(__fadd_rn(x, 1), 1.25), IS(__dsub_rn(x, 1), -0.75), IS(__dmul_rn(x, 3), 0.75), IS(__ddiv_rn(x, 2), 0.125);
      IS(__drcp_rn(x), 4), IS(__dsqrt_rn(x), 0.5), IS(__fmaf_rn(x, 2, 3), 3.5);
    )
#ifdef __NVPTX__
    IS(min(-one, 2), -1), IS(max(-one, 2), 2), IS(umin(-one, 2), 2), IS(ullmax(one, 2), 2);
    IS(__popc(7 * one), 3), IS(__popcll(-one), 64), IS(__clz(one), 31), IS(__clzll(one - 1), 64);
    IS(__ffs(8 * one), 4), IS(__ffsll(one - 1), 0), IS(__brev(one), 0x80000000u);
    IS(__mulhi(-one << 20, 1 << 20), -256), IS(__umulhi(one << 20, 1 << 20), 256), IS(__umul64hi(4 * one, 1UL << 63), 2);
    IS(__float_as_int(x), 0x3e800000), IS(__double2hiint(x), 0x3fd00000), IS(__double2loint(x), 0);
    IS(__hiloint2double(0x3fd00000 * one, 0), 0.25), IS(__double2float_rn(x), 0.25), IS(__int2float_rn(-one), -1);
    IS(__uint2double_rn(-one), 4294967295.0), IS(__float2int_rz(-7 * x), -1), IS(__double2uint_rz(-7 * x), 0);
    IS(__float2int_rn(10 * x), 2), IS(__double2ll_rd(-x), -1), IS(__double2int_ru(x), 1);
#endif
  }
  printf("failed line: %d\n", line);
}
