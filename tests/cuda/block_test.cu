// The block collectives, bit for bit against the order's definition.
#include "cuda/collective_cases.hpp"
#include "cuda/fixture.hpp"
#include "treefold/collectives.cuh"

namespace treefold::test {
namespace {

using Block = CudaTest;

template <class T, int... k>
struct Items {
  T item[sizeof...(k)];
  __device__ explicit Items(const T* from) : item{from[k]...} {}
};

template <class T, int... k>
__device__ Items<T, k...> load(const T* from, std::integer_sequence<int, k...> /*each*/) {
  return Items<T, k...>(from);
}

// Calls in a row with no barrier between, some on other data, so that one that read another's totals would
// show.
template <class Operator, class T, int count, class... Valid>
__global__ __launch_bounds__(1024) void collect(const T* values, T initial, Outcome<T>* outcomes,
                                                Valid... valid) {
  const unsigned first = (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) * count;
  const auto fresh = [&] { return load(values + first, std::make_integer_sequence<int, count>{}); };
  const auto keep = [&](T Outcome<T>::* member, const auto& items) {
    for (int k = 0; k < count; ++k) outcomes[first + k].*member = items.item[k];
  };
  const Operator op;
  auto items = fresh();
  const T other = block::reduce(initial, op);
  if constexpr (count == 1) {
    const T value = values[first];
    outcomes[first] = {block::reduce(value, op, valid...), block::inclusive_scan(value, op, valid...),
                       block::exclusive_scan(value, op, valid...),
                       block::exclusive_scan(value, initial, op, valid...)};
  } else {
    const T total = block::reduce(items.item, op, valid...);
    const T scanned_total = block::inclusive_scan(items.item, op, valid...);
    keep(&Outcome<T>::inclusive, items);
    block::exclusive_scan((items = fresh()).item, op, valid...);
    keep(&Outcome<T>::exclusive, items);
    block::exclusive_scan((items = fresh()).item, initial, op, valid...);
    keep(&Outcome<T>::from_initial, items);
    for (int k = 0; k < count; ++k) outcomes[first + k].total = k % 2 == 0 ? total : scanned_total;
  }
  outcomes[blockDim.x * blockDim.y * blockDim.z * count].total = block::reduce(other, op, 1);
}

// Each shape is run with every item real, and with a random count of them.
template <class Case, int count>
void check_blocks(const std::vector<Extent3>& shapes) {
  using T = typename Case::T;
  Random random(count);
  const auto gpu = on_cuda();
  const auto values = values_for<Case>(random, 1024 * count);
  const auto device_values = to_device(gpu, values);
  const T initial = Case::value(random);
  for (const Extent3& shape : shapes) {
    const std::int64_t threads = shape.x * shape.y * shape.z;
    const std::int64_t items = threads * count;
    Buffer<Outcome<T>> outcomes(gpu, {items + 1});
    ok(cudaMemsetAsync(outcomes.data(), 0xa5, outcomes.size_bytes(), nullptr));
    const auto expect_right = [&](std::int64_t valid) {
      const auto found = outcomes.to_vector();
      auto expected = outcomes_of<Case>(
          {values.begin(), values.begin() + std::clamp<std::int64_t>(valid, 0, items)}, initial);
      const T total = expected.empty() ? Case::identity() : expected[0].total;
      for (auto i = std::ssize(expected); i < items; ++i)
        expected.push_back({total, values[i], values[i], values[i]});
      const std::vector<T> copies(threads, initial);
      ASSERT_TRUE(same_bits(found[items].total, tree_reduce(copies.data(), threads, Case::combine)));
      for (std::int64_t i = 0; i < items; ++i) {
        ASSERT_TRUE(same_bits(found[i], expected[i]))
            << "item " << i << " of " << valid << ", in a block of " << detail::gpu::to_string(shape)
            << " with " << count << " each";
      }
    };
    treefold::launch(collect<typename Case::Operator, T, count>, {.grid = 1, .block = shape},
                     device_values.data(), initial, outcomes.data());
    expect_right(items);
    const auto valid = static_cast<int>(random.between(-1, items + 1));
    treefold::launch(collect<typename Case::Operator, T, count, int>, {.grid = 1, .block = shape},
                     device_values.data(), initial, outcomes.data(), valid);
    expect_right(valid);
    if (testing::Test::HasFailure()) return;
  }
}

std::vector<Extent3> every_size() {
  std::vector<Extent3> shapes;
  for (int threads = 1; threads <= 1024; ++threads) shapes.emplace_back(threads);
  return shapes;
}

const std::vector<Extent3> some_shapes = {
    1, 2, 3, 20, 24, 32, 33, 96, 136, 255, 256, 1000, 1024, {5, 7}, {1, 1, 64}, {16, 8, 8}, {3, 11, 13}};

TEST_F(Block, EverySize) {
  check_blocks<HashCase, 1>(every_size());
  check_blocks<HashCase, 3>(every_size());
  check_blocks<FloatSumCase, 1>(every_size());
  check_blocks<FloatSumCase, 4>(every_size());
  check_blocks<IntegerSumCase, 1>(every_size());
}

TEST_F(Block, EveryKindOfShapeAndType) {
  check_blocks<HashCase, 1>(some_shapes);
  check_blocks<HashCase, 3>(some_shapes);
  check_blocks<HashCase, 4>(some_shapes);
  check_blocks<FloatSumCase, 4>(some_shapes);
  check_blocks<FloatSumCase, 10>(some_shapes);
  check_blocks<IntegerSumCase, 4>(some_shapes);
  check_blocks<MinimumCase<float>, 1>(some_shapes);
  check_blocks<MinimumCase<double>, 1>(some_shapes);
  check_blocks<MinimumCase<std::int16_t>, 3>(some_shapes);
  check_blocks<PixelCase, 7>(some_shapes);
  check_blocks<MatrixCase, 2>(some_shapes);
}

__global__ void with_built_ins(const double* values, double* results) {
  const double own[2] = {values[2 * threadIdx.x], values[2 * threadIdx.x + 1]};
  results += 3 * threadIdx.x;
  results[0] = block::reduce(own, sum);
  results[1] = block::reduce(own, prod);
  results[2] = block::reduce(own, logsumexp);
}

TEST_F(Block, EveryKindOfFloatingOperatorAgreesWithTheCpu) {
  const auto gpu = on_cuda();
  for (const int threads : {24, 32, 40, 168, 256, 264}) {
    Random random(threads);
    std::vector<double> values(2 * static_cast<std::size_t>(threads));
    for (double& value : values) value = 0.5 + random.unit();
    Buffer<double> results(gpu, {threads, 3});
    treefold::launch(with_built_ins, {.grid = 1, .block = threads, .wait = true},
                     to_device(gpu, values).data(), results.data());
    const auto found = results.to_vector();
    EXPECT_EQ(std::vector(found.end() - 3, found.end()),
              (std::vector{reduce(on_cpu(), values, sum), reduce(on_cpu(), values, prod),
                           reduce(on_cpu(), values, logsumexp)}))
        << threads << " threads";
  }
}

}  // namespace
}  // namespace treefold::test
