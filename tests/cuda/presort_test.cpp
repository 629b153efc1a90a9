// A grouping's copy of its values, sorted tile by tile.
#include "presort.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "cuda/dispatch.hpp"
#include "cuda/fixture.hpp"
#include "support/user_types.hpp"

namespace treefold::test {
namespace {

using Presorting = CudaTest;

// One in a hundred is out of range.
std::vector<int> random_keys(std::int64_t count, int groups) {
  Random random(count);
  std::vector<int> keys(count);
  for (int& key : keys) key = random.chance(0.01) ? -1 : static_cast<int>(random.between(0, groups - 1));
  return keys;
}

template <class T>
std::vector<T> download(const Executor& executor, const void* memory, std::int64_t count) {
  std::vector<T> items(count);
  executor.backend().copy_to_host(items.data(), memory, count * sizeof(T));
  return items;
}

// With thresholds that a small array reaches.
class SmallPresort {
 public:
  SmallPresort(const std::vector<int>& keys, int groups)
      : keys_(to_device(gpu_, keys)), grouping_(gpu_, keys_, groups, {.drop_out_of_range = true}) {
    const auto output = [](const AnyBuffer& buffer) {
      return detail::IndexOutput{const_cast<void*>(buffer.data()), buffer.dtype()};
    };
    presort_ = detail::gpu::plan_presort(
        gpu_.backend(),
        {"test",
         {keys_.data(), DType::int32},
         grouping_.size(),
         groups,
         detail::FaultKind::none,
         output(grouping_.offsets()),
         output(grouping_.order())},
        [&](std::size_t bytes) { return memory_.emplace_back(gpu_, DType::uint8, Dims{bytes}).data(); },
        {.least_presort_bytes = 0, .gather_reach_bits = 6});
  }

  [[nodiscard]] bool is_planned() const { return presort_.places > 0; }

  template <class T>
  void expect_same_gather(std::int64_t step) const {
    const std::int64_t count = grouping_.size();
    Random random(sizeof(T));
    std::vector<T> values((count - 1) * std::abs(step) + 1);
    for (T& value : values) value = static_cast<T>(random.bits());
    const std::int64_t first = step < 0 ? std::ssize(values) - 1 : 0;
    const auto device_values = to_device(gpu_, values);
    Buffer<T> copy(gpu_, {presort_.places});
    gpu_.backend().presort(presort_, {device_values.data() + first, count, step, sizeof(T), copy.data()});

    const std::vector<T> copied = copy.to_vector();
    const auto indices = download<int>(gpu_, grouping_.order().data(), count);
    const auto places = download<int>(gpu_, presort_.order.data, count);
    for (std::int64_t k = 0; k < count; ++k) {
      ASSERT_EQ(copied.at(places[k]), values[first + indices[k] * step])
          << "element " << k << " of " << count << ", of " << sizeof(T) << " bytes";
    }
  }

 private:
  CudaExecutor gpu_ = on_cuda();
  Buffer<int> keys_;
  Grouping grouping_;
  std::vector<AnyBuffer> memory_;
  detail::Presort presort_;
};

TEST_F(Presorting, GivesTheGroupingsValuesInItsOrder) {
  for (const std::int64_t count : {3000, 8192, 8193, 30'001}) {
    const SmallPresort presort(random_keys(count, 700), 700);
    ASSERT_TRUE(presort.is_planned());
    presort.expect_same_gather<std::uint8_t>(1);
    presort.expect_same_gather<std::uint16_t>(3);
    presort.expect_same_gather<std::uint32_t>(-1);
    presort.expect_same_gather<std::uint64_t>(1);
  }
}

TEST_F(Presorting, IsLeftOutWhereNeighboursAreGatheredTogether) {
  std::vector<int> rising(9000);
  std::iota(rising.begin(), rising.end(), 0);
  EXPECT_FALSE(SmallPresort(rising, 9000).is_planned());
  EXPECT_FALSE(SmallPresort(random_keys(9000, 2), 2).is_planned());
  EXPECT_FALSE(SmallPresort(std::vector(9000, -1), 0).is_planned());
}

// Floats, from `first` on, taken as values of another type or shape.
struct Call {
  Op op = Op::sum;
  DType type = DType::float32;
  std::int64_t first = 0;
  Dims strides = {1};
  ScatterOptions options = {};
};

// Enough keys for the usual thresholds, with the last groups empty.
class LargeGrouping {
 public:
  static constexpr std::int64_t count = 13'000'001;
  static constexpr int groups = 100'003;

  LargeGrouping() {
    Random random(1);
    values_ = random_values<float>(random, 2 * count + 2);
    values_[77] = std::nanf("");
    device_values_.copy_from_host(values_.data(), device_values_.size_bytes());
    EXPECT_GE(detail::presort_of(on_gpu_).places, count);
    EXPECT_GE(count * 4, detail::presort_of(on_gpu_).least_bytes);
  }

  // `run(queue)` must do what `queue(executor)` queues, and wait.
  template <class Run>
  void expect_the_cpus_bits(const Call& call, const Run& run) const {
    const bool rows = call.strides.size() == 2;
    const auto reduce_into = [&](const Executor& executor, const float* floats, const Grouping& grouping,
                                 AnyBuffer& out) {
      scatter_reduce(executor,
                     view(static_cast<const void*>(floats + call.first), call.type,
                          rows ? Dims{count, 2} : Dims{count}, call.strides),
                     grouping, out, call.op, call.options);
    };
    AnyBuffer expected(on_cpu(), result_dtype(call.op, call.type), rows ? Dims{groups, 2} : Dims{groups});
    AnyBuffer found(on_cuda(), expected.dtype(), expected.shape());
    reduce_into(on_cpu(), values_.data(), on_host_, expected);
    run([&](const Executor& gpu) { reduce_into(gpu, device_values_.data(), on_gpu_, found); });
    const auto bytes = static_cast<std::int64_t>(found.size_bytes());
    EXPECT_TRUE(download<char>(on_cuda(), found.data(), bytes) ==
                download<char>(on_cpu(), expected.data(), bytes))
        << name(call.op) << " of " << name(call.type) << " from " << call.first << ", by "
        << to_string(call.strides);
  }

 private:
  std::vector<int> keys_ = random_keys(count, groups - 2);
  Grouping on_host_{on_cpu(), keys_, groups, {.drop_out_of_range = true}};
  Grouping on_gpu_{on_cuda(), to_device(on_cuda(), keys_), groups, {.drop_out_of_range = true}};
  std::vector<float> values_;
  Buffer<float> device_values_{on_cuda(), {2 * count + 2}};
};

using PresortingLarge = CudaTest;

TEST_F(PresortingLarge, KeepsTheCpusBits) {
  const LargeGrouping grouping;
  for (const Call& call : {Call{.first = 1},
                           {.op = Op::var, .strides = {2}},
                           {.op = Op::argmax, .first = LargeGrouping::count, .strides = {-1}},
                           {.op = Op::mean, .options = {.fill = 7, .skip_nan = true}},
                           {.op = Op::count, .options = {.skip_nan = true}},
                           {.type = DType::int32},
                           {.type = DType::complex64},
                           // These are gathered where they lie.
                           {.type = DType::complex64, .first = 1},
                           {.op = Op::count},
                           {.strides = {0}},
                           {.strides = {2, 1}}}) {
    grouping.expect_the_cpus_bits(call, [](const auto& queue) { queue(on_cuda()); });
  }
}

TEST_F(PresortingLarge, WorksInAGraphAndWithTheLeastAlignedAllocator) {
  const LargeGrouping grouping;
  const Stream stream;
  grouping.expect_the_cpus_bits({}, [&](const auto& queue) {
    cudaGraph_t graph = capture(stream, [&] { queue(on_cuda(stream)); });
    cudaGraphExec_t executable = instantiate(graph);
    ok(cudaGraphLaunch(executable, stream));
    on_cuda(stream).wait();
    ok(cudaGraphExecDestroy(executable));
    ok(cudaGraphDestroy(graph));
  });

  constexpr std::size_t shift = 16;
  std::vector<Buffer<std::uint8_t>> lent;
  const CudaAllocator allocator = {[&](std::size_t bytes, cudaStream_t /*stream*/) {
                                     return lent.emplace_back(on_cuda(), Dims{bytes + shift}).data() + shift;
                                   },
                                   [](void* /*memory*/, cudaStream_t /*stream*/) {}};
  grouping.expect_the_cpus_bits({.type = DType::complex64}, [&](const auto& queue) {
    queue(on_cuda(nullptr, {.allocator = allocator}));
  });
  EXPECT_GE(lent.at(0).size_bytes(), LargeGrouping::count * 8U) << "the copy comes first";
}

}  // namespace
}  // namespace treefold::test
