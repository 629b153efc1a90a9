// The warp collectives, bit for bit against the order's definition.
#include <cuda_fp16.h>

#include "cuda/collective_cases.hpp"
#include "cuda/fixture.hpp"
#include "treefold/collectives.cuh"

namespace treefold::test {
namespace {

using Warp = CudaTest;

// Rows of 8 threads, so that threadIdx.x is not the lane.
constexpr Extent3 block_shape = {8, 4, 2};

__device__ unsigned flat_index() {
  return blockIdx.x * 64 + threadIdx.x + 8 * threadIdx.y + 32 * threadIdx.z;
}

template <class Operator, class T>
__global__ void with_masks(const unsigned* masks, const T* values, T initial, Outcome<T>* outcomes) {
  const unsigned i = flat_index();
  const unsigned mask = masks[i / 32];
  if ((mask >> i % 32 & 1) == 0) return;
  const Operator op;
  outcomes[i] = {warp::reduce(values[i], op, mask), warp::inclusive_scan(values[i], op, mask),
                 warp::exclusive_scan(values[i], op, mask),
                 warp::exclusive_scan(values[i], initial, op, mask)};
}

template <class Operator, class T, class Key>
__global__ void with_keys(const unsigned* masks, const Key* keys, const T* values, T initial,
                          Outcome<T>* outcomes) {
  const unsigned i = flat_index();
  const unsigned mask = masks[i / 32];
  if ((mask >> i % 32 & 1) == 0) return;
  const Operator op;
  outcomes[i] = {warp::reduce_by_key(keys[i], values[i], op, mask),
                 warp::inclusive_scan_by_key(keys[i], values[i], op, mask),
                 warp::exclusive_scan_by_key(keys[i], values[i], op, mask),
                 warp::exclusive_scan_by_key(keys[i], values[i], initial, op, mask)};
}

// Every contiguous mask, and random ones from sparse to full.
std::vector<unsigned> masks_for(Random& random, int random_ones) {
  std::vector<unsigned> masks;
  for (int first = 0; first < 32; ++first) {
    for (int count = 1; first + count <= 32; ++count) masks.push_back(~0U >> (32 - count) << first);
  }
  for (int i = 0; i < random_ones; ++i) {
    const double density = 1.2 * random.unit();
    unsigned mask = 0;
    for (int lane = 0; lane < 32; ++lane) mask |= (random.chance(density) ? 1U : 0U) << lane;
    masks.push_back(mask);
  }
  return masks;
}

// From one key in a warp to dozens. They differ only in their highest bits.
template <class Key>
std::vector<Key> keys_for(Random& random, std::size_t warps) {
  std::vector<Key> keys;
  while (keys.size() < 32 * warps) {
    const std::int64_t last = (1 << random.between(0, 6)) - 1;
    for (int lane = 0; lane < 32; ++lane)
      keys.push_back(
          static_cast<Key>(static_cast<std::uint64_t>(random.between(0, last)) << (8 * sizeof(Key) - 6)));
  }
  return keys;
}

// With no Key, each mask is one line.
template <class Case, class Key = void>
void check_warps(int random_masks) {
  using T = typename Case::T;
  constexpr bool keyed = !std::is_void_v<Key>;
  Random random(random_masks);
  const auto masks = masks_for(random, random_masks);
  const auto keys = keys_for<std::conditional_t<keyed, Key, int>>(random, masks.size());
  const auto values = values_for<Case>(random, keys.size());
  const T initial = Case::value(random);

  const auto gpu = on_cuda();
  const auto device_masks = to_device(gpu, masks);
  const auto device_keys = to_device(gpu, keys);
  const auto device_values = to_device(gpu, values);
  auto outcomes = to_device(gpu, std::vector(values.size(), Outcome<T>{initial, initial, initial, initial}));
  const LaunchOptions grid = {.grid = masks.size() / 2, .block = block_shape, .wait = true};
  if constexpr (keyed) {
    treefold::launch(with_keys<typename Case::Operator, T, Key>, grid, device_masks.data(),
                     device_keys.data(), device_values.data(), initial, outcomes.data());
  } else {
    treefold::launch(with_masks<typename Case::Operator, T>, grid, device_masks.data(), device_values.data(),
                     initial, outcomes.data());
  }
  const auto found = outcomes.to_vector();

  for (std::size_t w = 0; w < masks.size(); ++w) {
    for (unsigned left = masks[w]; left != 0;) {
      std::vector<std::size_t> members;
      std::vector<T> line;
      for (std::size_t i = 32 * w; i < 32 * w + 32; ++i) {
        if ((left >> i % 32 & 1) == 0 || (keyed && !members.empty() && keys[i] != keys[members[0]])) continue;
        left &= ~(1U << i % 32);
        members.push_back(i);
        line.push_back(values[i]);
      }
      const auto expected = outcomes_of<Case>(line, initial);
      for (std::size_t rank = 0; rank < members.size(); ++rank) {
        ASSERT_TRUE(same_bits(found[members[rank]], expected[rank]))
            << "lane " << members[rank] % 32 << " of warp " << w << ", with mask " << std::hex << masks[w];
      }
    }
  }
}

TEST_F(Warp, ManyMasks) {
  check_warps<HashCase>(100'000);
  check_warps<FloatSumCase>(100'000);
}

TEST_F(Warp, ManyKeys) {
  check_warps<HashCase, std::uint64_t>(100'000);
  check_warps<FloatSumCase, std::int32_t>(100'000);
  check_warps<IntegerSumCase, std::int8_t>(100'000);
}

TEST_F(Warp, EveryKindOfType) {
  check_warps<HashCase, std::uint64_t>(500);
  check_warps<FloatSumCase>(500);
  check_warps<IntegerSumCase>(500);
  check_warps<IntegerSumCase, std::int8_t>(500);
  check_warps<MinimumCase<float>>(500);
  check_warps<MinimumCase<float>, std::int64_t>(500);
  check_warps<MinimumCase<std::int16_t>, std::uint32_t>(500);
  check_warps<MinimumCase<double>>(500);
  check_warps<PixelCase, std::int64_t>(500);
  check_warps<MatrixCase>(500);
}

__global__ void count_keys(const int* keys, int* counts, int* atomics) {
  const int key = keys[threadIdx.x];
  const warp::Lanes group = warp::group_by_key(key);
  const int count = warp::reduce(1, sum, group);
  const bool agree = count == group.size() && group.rank() == warp::exclusive_scan(1, sum, group) &&
                     group.leader() == warp::reduce(static_cast<int>(threadIdx.x), treefold::min, group);
  if (!group.is_leader() && agree) return;
  atomicAdd(counts + key, count);
  atomicAdd(atomics, 1);
}

TEST_F(Warp, OneLeaderForEachKey) {
  std::vector<int> keys(32);
  for (int lane = 0; lane < 32; ++lane) keys[lane] = lane * lane % 5;
  const auto gpu = on_cuda();
  auto counts = to_device(gpu, std::array<int, 6>{});
  treefold::launch(count_keys, {.grid = 1, .block = 32, .wait = true}, to_device(gpu, keys).data(),
                   counts.data(), counts.data() + 5);
  EXPECT_EQ(counts.to_vector(), (std::vector<int>{7, 13, 0, 0, 12, 3}));
}

__global__ void sum_within_parts(int parts, int keys, int* sums) {
  const auto lane = static_cast<int>(threadIdx.x);
  const warp::Lanes part = warp::group_by_key(lane % parts);
  sums[lane] = warp::reduce_by_key(lane * keys / 32, lane, sum, part);
  sums[32 + lane] =
      static_cast<int>(warp::reduce_by_key(lane * keys / 32, static_cast<float>(lane), sum, part));
}

TEST_F(Warp, AKeyDividesEarlierGroupsFurther) {
  const auto gpu = on_cuda();
  Buffer<int> sums(gpu, {64});
  for (const int parts : {1, 2, 3, 5}) {
    for (const int keys : {1, 2, 7}) {
      std::vector<int> expected(64);
      for (int i = 0; i < 64; ++i) {
        for (int lane = 0; lane < 32; ++lane) {
          if (lane % parts == i % 32 % parts && lane * keys / 32 == i % 32 * keys / 32) expected[i] += lane;
        }
      }
      treefold::launch(sum_within_parts, {.grid = 1, .block = 32}, parts, keys, sums.data());
      EXPECT_EQ(sums.to_vector(), expected) << parts << " parts and " << keys << " keys";
    }
  }
}

__global__ void with_whole_warp(const float* values, float* results) {
  const float x = values[threadIdx.x];
  const float y = values[32 + threadIdx.x];
  results += 6 * threadIdx.x;
  results[0] = warp::reduce(x * y, sum);
  results[1] = warp::reduce(x * y, [](float a, float b) { return a + b; });
  results[2] = warp::reduce(x / 4096, logsumexp);
  results[3] = __half2float(warp::reduce(__float2half(x / 4096), sum));
  results[4] = warp::reduce(threadIdx.x == 7, any) && !warp::reduce(threadIdx.x != 7, all) ? 1 : 0;
  results[5] =
      __high2float(warp::reduce(__floats2half2_rn(1, 2), [](__half2 a, __half2 b) { return __hadd2(a, b); }));
}

// The products must not be fused into either sum.
TEST_F(Warp, AgreesWithTheCpu) {
  const auto gpu = on_cuda();
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const auto values = random_values<float>(random, 64);
    Buffer<float> results(gpu, {32, 6});
    treefold::launch(with_whole_warp, {.grid = 1, .block = 32, .wait = true}, to_device(gpu, values).data(),
                     results.data());

    std::vector<float> scaled(values.begin(), values.begin() + 32);
    std::vector<Float16> halves;
    halves.reserve(32);
    for (float& x : scaled) halves.push_back(to_float16(x /= 4096));
    const float product = dot(on_cpu(), view(values.data(), {32}), view(values.data() + 32, {32}));
    const auto found = results.to_vector();
    EXPECT_EQ(std::vector(found.end() - 6, found.end()),
              (std::vector<float>{product, product, reduce(on_cpu(), scaled, logsumexp),
                                  to_float(reduce(on_cpu(), halves, sum)), 1, 64}));
  }
}

}  // namespace
}  // namespace treefold::test
