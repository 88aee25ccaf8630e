// A reduction with CUB, its result copied to the host as OpenMP copies it.
#pragma once
#include "twin.cuh"
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

template <class T, class Element, class Combine> T reduce(int n, Element element, Combine combine, T result) {
  size_t bytes = 1 << 20;
  static double *scratch = device_array(bytes / sizeof(double), 0);
  static T *out = (T *)device_array(sizeof(T), 0);
  auto elements = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), element);
  queued([&] { check(cub::DeviceReduce::Reduce(scratch, bytes, elements, out, n, combine, result)); });
  copy_to_host(&result, out, sizeof result);
  return result;
}

struct Product {
  double *a, *b;
  __host__ __device__ double operator()(int i) const { return a[i] * b[i]; }
};

static double dot(double *a, double *b, int n) { return reduce(n, Product{a, b}, cuda::std::plus<>{}, 0.0); }
