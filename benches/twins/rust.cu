// Twins of the kernels written in Rust: the same algorithms, or CUB's.
#include "reduce.cuh"
#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <vector>

constexpr int N = 1 << 25;

// As `measure` in the Rust program.
template <class Prepare, class Call, class Check> void measure(const char *name, Prepare prepare, Call call, Check is_correct) {
  while (bench_turn(name)) {
    prepare();
    while (bench_start()) {
      call();
      bench_stop(nullptr, 0);
      prepare();
    }
    call();
    bench_report(is_correct());
  }
}

static void nothing() {}

template <class T> T *upload(const std::vector<T> &data) {
  T *array;
  check(cudaMalloc(&array, data.size() * sizeof(T)));
  check(cudaMemcpy(array, data.data(), data.size() * sizeof(T), cudaMemcpyHostToDevice));
  return array;
}

template <class T> std::vector<T> download(const T *array, size_t length) {
  std::vector<T> data(length);
  copy_to_host(data.data(), array, length * sizeof(T));
  return data;
}

template <class T, class Element> std::vector<T> generate(size_t length, Element element) {
  std::vector<T> data(length);
  for (size_t i = 0; i < length; i++) data[i] = element(i);
  return data;
}

__global__ void empty(float *) {}

static void launches() {
  auto launch = [] { queued([] { empty<<<1, 32>>>(nullptr); }); };
  measure("rust/launch_and_wait", nothing, [&] { launch(), finish(); }, [] { return true; });
  auto many = [&] {
    for (int i = 0; i < 200; i++) launch();
    finish();
  };
  measure("rust/200_launches", nothing, many, [] { return true; });
}

__global__ void saxpy(float *out, float a, const float *x, const float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a * x[i] + y[i];
}

static void vectors() {
  float *out = device_array<float>(N, 0), *x = device_array<float>(N, 1), *y = device_array<float>(N, 2);
  auto launch = [&] { saxpy<<<N / 256, 256>>>(out, 3, x, y, N); };
  MEASURE("rust/saxpy_2^25", poison(out, N), timed(launch), ALL_EQUAL(float, out, N, 3 * sample(1, i) + sample(2, i)));
  double *a = device_array(N, 1), *b = device_array(N, 2), sum, wanted = expected_dot(N);
  MEASURE_RESULT("rust/dot_2^25", sum, dot(a, b, N), sum == wanted);
}

static void algorithms() {
  auto numbers = generate<uint32_t>(N, [](size_t i) { return scramble(i); }), sums = numbers;
  uint32_t *original = upload(numbers), *data = upload(numbers), *spare = upload(numbers), total;
  std::partial_sum(numbers.begin(), numbers.end(), sums.begin());
  std::sort(numbers.begin(), numbers.end());
  size_t bytes = 256 << 20;
  void *scratch = device_array<char>(bytes, 0);

  auto reduce = [&] {
    queued([&] { check(cub::DeviceReduce::Sum(scratch, bytes, original, spare, N)); });
    copy_to_host(&total, spare, sizeof total);
  };
  measure("rust/reduce_2^25", nothing, reduce, [&] { return total == sums.back(); });
  auto restore = [&] { check(cudaMemcpy(data, original, N * sizeof *data, cudaMemcpyDeviceToDevice)), finish(); };
  auto scan = [&] { timed([&] { check(cub::DeviceScan::InclusiveSum(scratch, bytes, data, data, N)); }); };
  measure("rust/scan_2^25", restore, scan, [&] { return download(data, N) == sums; });
  cub::DoubleBuffer<uint32_t> keys;
  auto sort = [&] {
    keys = {data, spare};
    timed([&] { check(cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, N)); });
  };
  measure("rust/sort_2^25", restore, sort, [&] { return download(keys.Current(), N) == numbers; });
}

constexpr int TILE = 16;

__global__ void matmul(const float *a, const float *b, float *c, int n) {
  __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

static void matrices() {
  const int side = 2048;
  auto small = [](int seed) { return generate<float>(side * side, [=](size_t i) { return (int)sample(seed, i) % 8; }); };
  auto a = small(1), b = small(2);
  float *on_a = upload(a), *on_b = upload(b), *c = upload(a);
  auto call = [&] { timed([&] { matmul<<<dim3(side / TILE, side / TILE), dim3(TILE, TILE)>>>(on_a, on_b, c, side); }); };
  measure("rust/matmul_2048", nothing, call, [&] {
    auto got = download(c, side * side);
    for (int i = 0; i < side * side; i += 4099) {
      for (int k = 0; k < side; k++) got[i] -= a[i / side * side + k] * b[k * side + i % side];
      if (got[i] != 0) return false;
    }
    return true;
  });
}

// The order of doubles that are not negative is that of their bits.
__global__ void heat(const double *__restrict__ old, double *next, int side, unsigned long long *residual) {
  double largest = 0;
  for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < side; y += gridDim.y * blockDim.y)
    for (int x = blockIdx.x * blockDim.x + threadIdx.x; x < side; x += gridDim.x * blockDim.x) {
      int i = y * side + x;
      bool is_inner = x > 0 && y > 0 && x < side - 1 && y < side - 1;
      double value = is_inner ? 0.25 * (old[i - 1] + old[i + 1] + old[i - side] + old[i + side]) : old[i];
      next[i] = value;
      largest = fmax(largest, fabs(value - old[i]));
    }
  using Reduce = cub::BlockReduce<double, 64, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 4>;
  __shared__ Reduce::TempStorage storage;
  largest = Reduce(storage).Reduce(largest, [](double a, double b) { return fmax(a, b); });
  if (threadIdx.x + threadIdx.y == 0) atomicMax(residual, __double_as_longlong(largest));
}

static void plate() {
  const int side = 4096;
  auto u = generate<double>(side * side, [](size_t i) { return sample(1, i); });
  double *old = upload(u), *next = upload(u), residual, wanted = 0;
  for (int y = 1; y < side - 1; y++)
    for (int i = y * side + 1; i < (y + 1) * side - 1; i++)
      wanted = fmax(wanted, fabs(0.25 * (u[i - 1] + u[i + 1] + u[i - side] + u[i + side]) - u[i]));
  auto *bits = device_array<unsigned long long>(1, 0);
  auto call = [&] {
    check(cudaMemsetAsync(bits, 0, sizeof *bits));
    queued([&] { heat<<<dim3(side / 64, 64), dim3(64, 4)>>>(old, next, side, bits); });
    copy_to_host(&residual, bits, sizeof residual);
  };
  measure("rust/heat_4096", nothing, call, [&] { return residual == wanted; });
}

constexpr float SOFTENING = 0.01f;

__global__ void gravity(const float4 *__restrict__ bodies, float3 *accelerations, int count) {
  extern __shared__ float4 staged[];
  auto body = [&](int index) { return index < count ? bodies[index] : float4{}; };
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  float4 own = body(index);
  float3 total = {};
  for (int start = 0; start < count; start += blockDim.x) {
    staged[threadIdx.x] = body(start + threadIdx.x);
    __syncthreads();
    for (int k = 0; k < blockDim.x; k++) {
      float4 other = staged[k];
      float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
      float inverse = rsqrtf(fmaf(z, z, fmaf(y, y, fmaf(x, x, SOFTENING))));
      float pull = other.w * inverse * inverse * inverse;
      total.x += x * pull, total.y += y * pull, total.z += z * pull;
    }
    __syncthreads();
  }
  if (index < count) accelerations[index] = total;
}

static void bodies() {
  const int count = 1 << 17;
  auto all = generate<float4>(count, [](size_t i) { return make_float4(sample(1, i), sample(2, i), sample(3, i), 1); });
  double wanted = 0;
  for (float4 other : all) {
    double x = other.x - all[0].x, y = other.y - all[0].y, z = other.z - all[0].z;
    wanted += x * pow(SOFTENING + x * x + y * y + z * z, -1.5);
  }
  float4 *on_gpu = upload(all);
  float3 *out = upload(std::vector<float3>(count));
  auto call = [&] { timed([&] { gravity<<<count / 256, 256, 256 * sizeof(float4)>>>(on_gpu, out, count); }); };
  measure("rust/nbody_2^17", nothing, call, [&] { return fabs(download(out, 1)[0].x - wanted) < 1e-2; });
}

__host__ __device__ float cosines(float x, unsigned times) {
  for (unsigned k = 0; k < times; k++) x = cosf(x);
  return x;
}

__global__ void map(const float *from, float *to, int n, unsigned times) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = cosines(from[i], times);
}

static void pipeline() {
  const int lanes = 3, chunk = N / 16, times = 40;
  float *input, *output, *from[lanes], *to[lanes];
  cudaStream_t streams[lanes];
  check(cudaMallocHost(&input, N * sizeof(float))), check(cudaMallocHost(&output, N * sizeof(float)));
  for (int i = 0; i < N; i++) input[i] = sample(1, i);
  for (int lane = 0; lane < lanes; lane++) {
    check(cudaStreamCreateWithFlags(&streams[lane], cudaStreamNonBlocking));
    from[lane] = device_array<float>(chunk, 0), to[lane] = device_array<float>(chunk, 0);
  }
  auto call = [&] {
    for (int turn = 0; turn < N / chunk; turn++) {
      int lane = turn % lanes;
      check(cudaMemcpyAsync(from[lane], input + turn * chunk, chunk * sizeof(float), cudaMemcpyHostToDevice, streams[lane]));
      queued([&] { map<<<chunk / 256, 256, 0, streams[lane]>>>(from[lane], to[lane], chunk, times); }, streams[lane]);
      check(cudaMemcpyAsync(output + turn * chunk, to[lane], chunk * sizeof(float), cudaMemcpyDeviceToHost, streams[lane]));
    }
    check(cudaDeviceSynchronize());
  };
  measure("rust/pipeline_2^25", nothing, call, [&] {
    for (int i = 0; i < N; i += 4099)
      if (!(fabs(cosines(input[i], times) - output[i]) < 1e-5)) return false;
    return true;
  });
}

int main() { launches(), vectors(), algorithms(), matrices(), plate(), bodies(), pipeline(); }
