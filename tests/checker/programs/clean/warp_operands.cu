// Every warp instruction on random and edge operands, within random groups of lanes. It prints digests, for
// comparing with a GPU's. A shuffle's value counts only if its source is in the group.
#include <cstdio>
#include <vector>

using u64 = unsigned long long;
constexpr int WARPS = 600, FORMS = 21;

__device__ unsigned mix(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

__device__ unsigned operand(unsigned seed) {
  const unsigned edges[] = {0, 1, 31, 32, 0x7fffffff, 0x80000000, 0xffffffff, 0x1f1f};
  return mix(seed) % 3 == 0 ? edges[mix(seed + 1) % 8] : mix(seed + 2);
}

#define SHUFFLE(mode)                                                                                    \
  asm volatile("{ .reg .pred p; shfl.sync." mode ".b32 %0|p, %2, %3, %4, %5; selp.u32 %1, 1, 0, p; }"    \
               : "=r"(value), "=r"(in_range)                                                             \
               : "r"(x), "r"(b), "r"(c), "r"(group));                                                    \
  asm volatile("shfl.sync." mode ".b32 %0, %1, %2, %3, -1;" : "=r"(source) : "r"(lane), "r"(b), "r"(c)); \
  *out++ = (group >> source & 1 ? value : 0) + (u64(in_range) << 32 | u64(source) << 33);

__global__ void exchange(u64* out) {
  const unsigned lane = threadIdx.x, warp = blockIdx.x, seed = 16 * (32 * warp + lane);
  out += FORMS * (32 * warp + lane);
  const unsigned group = __match_any_sync(~0u, mix(seed + 3) % (1 + warp % 4));
  const unsigned x = operand(seed), few = operand(mix(seed + 4) % (1 + warp % 5));
  const unsigned b = operand(warp % 2 ? seed + 5 : warp), c = operand(warp % 3 ? seed + 8 : warp + 8);
  const u64 wide = u64(few) << (warp % 2 * 32);
  const int vote = mix(seed + 12) % 16 < warp % 18;
  unsigned value, in_range, source;
  int same;
  SHUFFLE("up") SHUFFLE("down") SHUFFLE("bfly") SHUFFLE("idx");
  *out++ = __all_sync(group, vote);
  *out++ = __any_sync(group, vote);
  *out++ = __uni_sync(group, vote);
  *out++ = __ballot_sync(group, vote);
  *out++ = __match_any_sync(group, few);
  *out++ = __match_any_sync(group, wide);
  value = __match_all_sync(group, few, &same);
  *out++ = value + (u64(same) << 32);
  value = __match_all_sync(group, wide, &same);
  *out++ = value + (u64(same) << 32);
  *out++ = __reduce_add_sync(group, x);
  *out++ = __reduce_min_sync(group, x);
  *out++ = __reduce_max_sync(group, x);
  *out++ = __reduce_add_sync(group, int(x));
  *out++ = __reduce_min_sync(group, int(x));
  *out++ = __reduce_max_sync(group, int(x));
  *out++ = __reduce_and_sync(group, x | few);
  *out++ = __reduce_or_sync(group, x & few);
  *out++ = __reduce_xor_sync(group, x);
}

int main() {
  std::vector<u64> results(FORMS * 32 * WARPS);
  u64* d_results;
  cudaMalloc(&d_results, results.size() * sizeof(u64));
  exchange<<<WARPS, 32>>>(d_results);
  cudaMemcpy(results.data(), d_results, results.size() * sizeof(u64), cudaMemcpyDeviceToHost);
  for (int form = 0; form < FORMS; ++form) {
    u64 digest = 0;
    for (size_t i = form; i < results.size(); i += FORMS)
      digest = (digest ^ results[i] ^ digest >> 29) * 0x100000001b3;
    printf("form %d: %016llx\n", form, digest);
  }
  printf("got %d want 0\n", int(cudaGetLastError()));
}
