// An array that comes in chunks gives the bits of the reference, however it is cut and merged.
#include <functional>

#include "support/backends.hpp"
#include "support/cuts.hpp"
#include "support/data.hpp"
#include "support/placed_array.hpp"
#include "support/random_case.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"

namespace treefold::test {
namespace {

using Start = std::function<Accumulator(std::int64_t offset)>;

class Chunks : public BackendTest {
 protected:
  void check_in_chunks(Case call, Random& random) const {
    call.reverse = false;
    const Array input = PlacedArray(on_cpu(), make_input(call), call.in_layout).placed_values();
    const auto cuts = random_cuts(random, call.shape[0], static_cast<int>(random.between(1, 6)));
    const auto launch = [&](const AnyView& in, const AnyView& out) {
      if (call.form != reduction) return scan_in_chunks(call, cuts, in, out);
      Accumulator whole =
          gather(call, cuts, in, random, [&](std::int64_t offset) { return accumulator_for(call, offset); });
      if (is_spread(call.op))
        whole = gather(call, cuts, in, random,
                       [&](std::int64_t offset) { return whole.second_pass(call.op, {offset, call.ddof}); });
      whole.result(executor(), out);
    };
    expect_same_bits("in chunks, " + describe(call), test::run(executor(), call, input, launch),
                     reference(call, input));
  }

  void check_drawn(std::uint64_t seed, int cases, std::int64_t most_elements) const {
    Random random(seed);
    for (int i = 0; i < cases; ++i) check_in_chunks(random_case_along_rows(random, most_elements), random);
  }

 private:
  void scan_in_chunks(const Case& call, const std::vector<Rows>& cuts, const AnyView& in,
                      const AnyView& out) const {
    Accumulator accumulator = accumulator_for(call, 0);
    for (const Rows rows : cuts) {
      accumulator.scan(executor(), rows_of(call, in, rows), rows_of(call, out, rows),
                       {call.form == exclusive});
      accumulator = Accumulator::load(accumulator.save());
    }
  }

  // A chunk goes to the accumulator before it or to a new one, and neighbours then merge in any order.
  Accumulator gather(const Case& call, const std::vector<Rows>& cuts, const AnyView& in, Random& random,
                     const Start& start) const {
    std::vector<Accumulator> parts;
    for (const Rows rows : cuts) {
      if (parts.empty() || random.chance(0.6)) parts.push_back(start(rows.first));
      parts.back().add(executor(), rows_of(call, in, rows));
    }
    while (parts.size() > 1) {
      const auto earlier = parts.begin() + random.between(0, std::ssize(parts) - 2);
      if (random.chance(0.5)) std::swap(earlier[0], earlier[1]);
      earlier->merge(Accumulator::load(earlier[1].save()));
      parts.erase(earlier + 1);
    }
    return parts[0];
  }
};
TREEFOLD_ON_EVERY_BACKEND(Chunks);

TEST_P(Chunks, SmallArrays) { check_drawn(1, 400, 600); }

TEST_P(Chunks, ArraysOfSeveralTiles) { check_drawn(2, 40, 100'000); }

// So chunks may come from any mixture of devices.
TEST_P(Chunks, EveryDeviceLeavesTheSameState) {
  for (const Op op : every_op) {
    for (const DType type : {boolean, int8, uint64, float16, float32, float64, complex64, complex128}) {
      for (const bool skip_nan : {false, true}) {
        const Case call = {.op = op,
                           .in = type,
                           .shape = {21, 3},
                           .axes = Dims{0},
                           .skip_nan = skip_nan,
                           .flavour = skip_nan ? Flavour::non_finite : Flavour::ordinary};
        if (!call.is_offered() || (skip_nan && !is_inexact(type))) continue;
        const auto state_on = [&](const Executor& where) {
          PlacedArray in(where, make_input(call));
          if (!is_spread(op)) return accumulator_for(call, 5).add(where, in.view()).save();
          return accumulator_for(call, 0).add(where, in.view()).second_pass(op).add(where, in.view()).save();
        };
        if (state_on(executor()) != state_on(on_cpu()))
          report_failure(describe(call), "the state is not the CPU's");
      }
    }
  }
}

// The leading bits of the offset pick the totals, and nothing may hold them in 32.
TEST_P(Chunks, FarIntoALine) {
  constexpr std::int64_t far = std::int64_t{1} << 40;
  const Case call = {.op = Op::argmax, .in = float32, .shape = {77}};
  const Array values = make_input(call);
  PlacedArray in(executor(), values);
  const auto lowest = to_device(executor(), std::vector<float>{-HUGE_VALF});
  // The state of a power of two of -inf is that of one, but for the count of rows.
  const auto repeated = [&](Op op, std::int64_t rows) {
    Accumulator one(op);
    one.add(executor(), lowest);
    std::vector<std::byte> state = one.save();
    const std::size_t total_bytes = op == Op::argmax ? 12 : 4;
    std::memcpy(&state[state.size() - total_bytes - sizeof(rows)], &rows, sizeof(rows));
    return Accumulator::load(state);
  };
  EXPECT_EQ(repeated(Op::argmax, far).add(executor(), in.view()).result<std::int64_t>(),
            far + reference(call, values).get<std::int64_t>(0));
  PlacedArray out(executor(), float32, {77});
  repeated(Op::sum, far).scan(executor(), in.view(), out.view());
  expect_same_bits("a scan after -inf", out.fetch().values, filled(float32, {77}, -HUGE_VAL));
}

}  // namespace
}  // namespace treefold::test
