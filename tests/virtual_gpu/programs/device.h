// The vendors' own operations, which exist only in the device's compilation.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __NVPTX__
#define ON_NVIDIA(...) __VA_ARGS__
#else
#define ON_NVIDIA(...)
#endif

#ifdef __AMDGPU__
#define ON_AMD(...) __VA_ARGS__
#else
#define ON_AMD(...)
#endif

#define ON_DEVICE(...) ON_NVIDIA(__VA_ARGS__) ON_AMD(__VA_ARGS__)

#if defined(__NVPTX__) || defined(__AMDGPU__)
#include <gpuintrin.h>
#endif
