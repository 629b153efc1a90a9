// The tree does not depend on the strategy or its tuning. Odd tunings reach, with small arrays, the paths
// that the usual one takes only for millions of lines or billions of elements.
#include <array>

#include "cuda/fixture.hpp"
#include "cuda/hash.hpp"
#include "support/hash_cases.hpp"

namespace treefold::test {
namespace {

using Tilings = CudaTest;

detail::gpu::Tuning random_tuning(Random& random) {
  detail::gpu::Tuning tuning;
  tuning.row_min_bytes = random.pick(std::array{1, 8192, 1 << 30});
  tuning.few_rows = 0;
  tuning.column_min_bytes = random.pick(std::array{1, 64, 1 << 30});
  tuning.strided_reduce_length = random.pick(std::array{0, 4, 100});
  tuning.column_threads = random.pick(std::array{1, 256, 1 << 19});
  tuning.shared_column_runs = random.pick(std::array{4, 1 << 30});
  tuning.column_scan_blocks = random.pick(std::array{0, 2048});
  tuning.column_reduce_blocks = random.pick(std::array{1, 16, 4096});
  tuning.reduce_tile_threads = tuning.scan_tile_threads = random.pick(std::array{32, 64, 256});
  tuning.tile_column_bytes = random.pick(std::array{16, 64, 256});
  tuning.transposing_lines = random.pick(std::array{2, 1000});
  tuning.scratch_per_mille = random.pick(std::array{1, 9, 1000});
  tuning.row_prefetch_bytes = tuning.prefetch_bytes = 1 << 16;
  return tuning;
}

Case random_case(Random& random, std::int64_t most_elements) {
  Case call = {.form = random.pick(every_form), .in = uint64};
  call.seed = random.bits();
  const std::int64_t outer = random.between(1, 3);
  const std::int64_t inner = random.between(1, random.pick(std::array{1, 8, 80, 600}));
  call.shape = {outer, random.between(1, 1 + most_elements / (outer * inner)), inner};
  call.axes = Dims{1};
  if (call.form == reduction && random.chance(0.3)) {
    std::swap(call.shape[0], call.shape[1]);
    call.axes = Dims{0, 2};
  }
  call.reverse = call.form != reduction && random.chance(0.3);
  call.in_place = call.form != reduction && random.chance(0.2);
  if (random.chance(0.3)) call.in_layout = random_layout(random, call.shape, Repeats::never);
  return call;
}

TEST_F(Tilings, AllGiveTheSameTree) {
  Random random(7);
  const auto gpu = on_cuda();
  auto saw_stranger = to_device(gpu, std::array{0U});
  for (int round = 0; round < 600; ++round) {
    const auto tuning = random_tuning(random);
    const Case call =
        random_case(random, round % 40 == 0 ? 2'000'000 : random.pick(std::array{2000, 20'000, 100'000}));
    const Array input = sealed_input(call);
    const Array actual = run(gpu, call, input, [&](const AnyView& in, const AnyView& out) {
      const CompactHashTask task = {{{saw_stranger.data()}},
                                    {first_element<std::uint64_t>(in)},
                                    {first_element<std::uint64_t>(out)},
                                    {Hash::of_nothing}};
      run_tuned(gpu, task, lines_of(call, in, out), kind_of(call.form), tuning);
    });
    expect_same_bits("round " + std::to_string(round) + ", hash as " + describe(call), actual,
                     hash_reference(call, input));
  }
  EXPECT_EQ(saw_stranger.to_vector()[0], 0U) << "the operator got an argument not made from the input";
}

}  // namespace
}  // namespace treefold::test
