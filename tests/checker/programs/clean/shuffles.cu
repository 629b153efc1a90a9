// Every shuffle mode at every width, and shuffles whose doubtful values are thrown away.
#include <cstdio>
#include <cstdlib>
#include <cstring>

static void must(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("%s\n", cudaGetErrorName(status));
  std::exit(2);
}

static void finish() {
  must(cudaGetLastError());
  must(cudaDeviceSynchronize());
}

template <class T>
T* managed(size_t count) {
  T* p;
  must(cudaMallocManaged(&p, count * sizeof(T)));
  std::memset(static_cast<void*>(p), 0, count * sizeof(T));
  return p;
}

static void expect(const char* what, long long got, long long want) {
  std::printf("%s: got %lld want %lld\n", what, got, want);
}

constexpr unsigned FULL = 0xffffffff;
constexpr int WIDTHS = 6, OPERANDS = 32, CASES = WIDTHS * OPERANDS * 32;

__global__ void modes(int4* out) {
  const int lane = threadIdx.x, width = 1 << blockIdx.y, k = blockIdx.x, v = 100 + lane;
  out[(blockIdx.y * OPERANDS + k) * 32 + lane] = {
      __shfl_sync(FULL, v, k + lane, width), __shfl_up_sync(FULL, v, k, width),
      __shfl_down_sync(FULL, v, k, width), __shfl_xor_sync(FULL, v, k, width)};
}

__global__ void wide_types(double* out) {
  const int lane = threadIdx.x;
  const long long whole = __shfl_xor_sync(FULL, (1LL << 40) * lane + 1, 31);
  out[lane] = whole + __shfl_sync(FULL, lane + 0.5, 3) + __shfl_up_sync(FULL, lane * 0.25f, 1);
}

// The upper lanes add values from outside the mask, but none of those reaches lane 0.
__global__ void lower_half(int* out) {
  int v = threadIdx.x + 1;
  if (threadIdx.x < 16) {
    for (int d = 8; d > 0; d /= 2) v += __shfl_down_sync(0xffff, v, d);
    if (threadIdx.x == 0) *out = v;
  }
}

// Lanes from n up have returned, and the mask leaves them out.
__global__ void after_exit(int n, int* out) {
  const int lane = threadIdx.x;
  const unsigned mask = __ballot_sync(FULL, lane < n);
  if (lane >= n) return;
  int v = lane + 1;
  for (int d = 16; d > 0; d /= 2) {
    const int other = __shfl_down_sync(mask, v, d);
    v += lane + d < n ? other : 0;
  }
  if (lane == 0) *out = v;
}

// A mask may name lanes that have returned, so long as nothing is taken from them.
__global__ void full_mask_after_exit(int* out) {
  const int lane = threadIdx.x;
  if (lane >= 20) return;
  int v = 1;
  for (int d = 1; d < 32; d *= 2) {
    const int other = __shfl_up_sync(FULL, v, d);
    if (lane >= d) v += other;
  }
  __syncwarp();
  if (lane == 19) *out = v;
}

// The odd and the even lanes each have a mask, and then meet from different branches.
__global__ void teams(int* out) {
  const int lane = threadIdx.x;
  int v = lane;
  for (int d = 2; d < 32; d *= 2) v += __shfl_xor_sync(0x55555555u << (lane & 1), v, d);
  if (lane & 1) {
    out[lane] = __shfl_sync(FULL, v, 0);
  } else {
    out[lane] = -__shfl_sync(FULL, v, 1);
  }
}

// Only lane 0 has anything to give: the others offer shared memory that nobody wrote.
__global__ void broadcast(int* out) {
  __shared__ int cell[32];
  if (threadIdx.x == 0) cell[0] = 77;
  __syncwarp();
  out[threadIdx.x] = __shfl_sync(FULL, cell[threadIdx.x], 0);
}

int main() {
  int4* table = managed<int4>(CASES);
  modes<<<dim3(OPERANDS, WIDTHS), 32>>>(table);
  finish();
  int right[4] = {};
  for (int i = 0; i < CASES; ++i) {
    const int lane = i % 32, k = i / 32 % OPERANDS, width = 1 << (i / 32 / OPERANDS);
    const int first = lane / width * width, end = first + width;
    right[0] += table[i].x == 100 + first + (k + lane) % width;
    right[1] += table[i].y == 100 + (lane - k >= first ? lane - k : lane);
    right[2] += table[i].z == 100 + (lane + k < end ? lane + k : lane);
    right[3] += table[i].w == 100 + ((lane ^ k) < end ? lane ^ k : lane);
  }
  expect("index", right[0], CASES);
  expect("up", right[1], CASES);
  expect("down", right[2], CASES);
  expect("xor", right[3], CASES);

  double* wide = managed<double>(32);
  int* out = managed<int>(128);
  wide_types<<<1, 32>>>(wide);
  lower_half<<<1, 32>>>(out);
  after_exit<<<1, 32>>>(21, out + 1);
  full_mask_after_exit<<<1, 32>>>(out + 2);
  teams<<<1, 32>>>(out + 32);
  broadcast<<<1, 32>>>(out + 64);
  finish();
  std::printf("wide types: got %.2f want %.2f\n", wide[5], (1LL << 40) * 26 + 5.5);
  expect("lower half", out[0], 136);
  expect("after exit", out[1], 231);
  expect("full mask after exit", out[2], 20);
  expect("even team", out[32 + 7], 240);
  expect("odd team", out[32 + 8], -256);
  expect("broadcast", out[64 + 31], 77);
}
