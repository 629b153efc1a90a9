// Saved accumulators: those of every released format still load, and damaged ones are refused.
#include <gtest/gtest.h>

#include <cstdio>
#include <string>
#include <vector>

#include "support/cuts.hpp"
#include "support/data.hpp"
#include "support/expect_error.hpp"
#include "support/placed_array.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"

namespace treefold::test {
namespace {

using Bytes = std::vector<std::byte>;

// One for each kind of total. The states are of rows 1 to 6.
std::vector<Case> kept_cases() {
  std::vector<Case> cases = {{.op = Op::sum, .in = float16, .initial = 0.25},
                             {.op = Op::sum, .in = int8, .initial = -3},
                             {.op = Op::prod, .in = complex64, .initial = std::complex(0.5, -2.0)},
                             {.op = Op::min, .in = int16},
                             {.op = Op::max, .in = float64},
                             {.op = Op::all, .in = boolean},
                             {.op = Op::argmin, .in = float32},
                             {.op = Op::norm, .in = float32},
                             {.op = Op::logsumexp, .in = float32},
                             {.op = Op::count, .in = float32, .skip_nan = true},
                             {.op = Op::mean, .in = float32, .skip_nan = true},
                             {.op = Op::std, .in = complex64, .ddof = 1}};
  for (Case& call : cases) {
    call.shape = {9, 2};
    call.axes = Dims{0};
  }
  return cases;
}

// No line ever changes. A new format adds a list of its own.
constexpr std::string_view version_1[] = {
#include "saved_version_1.inc"
};

Bytes from_hex(std::string_view text) {
  Bytes bytes;
  for (std::size_t at = 0; at < text.size(); at += 2)
    bytes.push_back(static_cast<std::byte>(std::stoi(std::string(text.substr(at, 2)), nullptr, 16)));
  return bytes;
}

std::string to_hex(const Bytes& bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const std::byte byte : bytes)
    text += {digits[static_cast<int>(byte) / 16], digits[static_cast<int>(byte) % 16]};
  return text;
}

Accumulator accumulated(const Case& call, Rows rows) {
  PlacedArray in(on_cpu(), make_input(call));
  Accumulator accumulator = accumulator_for(call, rows.first);
  if (is_spread(call.op))
    accumulator =
        accumulator_for(call, 0).add(on_cpu(), in.view()).second_pass(call.op, {rows.first, call.ddof});
  return accumulator.add(on_cpu(), rows_of(call, in.view(), rows));
}

TEST(Saved, Version1StillLoadsAndIsWhatIsWritten) {
  const std::vector<Case> cases = kept_cases();
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Case& call = cases[index];
    const std::string_view kept = index < std::size(version_1) ? version_1[index] : "";
    EXPECT_EQ(to_hex(accumulated(call, {1, 6}).save()), kept);
    if (kept.empty()) continue;
    PlacedArray out(on_cpu(), call.out_type(), call.out_shape());
    Accumulator::load(from_hex(kept))
        .merge(accumulated(call, {0, 1}))
        .merge(accumulated(call, {7, 2}))
        .result(on_cpu(), out.view());
    expect_same_bits(describe(call), out.fetch().values, reference(call, make_input(call)));
  }
}

TEST(Saved, OtherBytesAreRefused) {
  Bytes saved = accumulated(kept_cases()[0], {1, 6}).save();
  for (std::size_t size = 0; size < saved.size(); ++size)
    expect_error(ErrorKind::value, {"ends too soon"}, [&] { Accumulator::load({saved.data(), size}); });
  saved.push_back({});
  expect_error(ErrorKind::value, {"too many"}, [&] { Accumulator::load(saved); });
  saved[8] = std::byte{2};
  expect_error(ErrorKind::value, {"version is 2", "only version 1"}, [&] { Accumulator::load(saved); });
  saved[0] = std::byte{'T'};
  expect_error(ErrorKind::value, {"not a saved accumulator"}, [&] { Accumulator::load(saved); });
}

TEST(Saved, DamageGivesAnErrorOrAStateThatWorks) {
  Random random(1);
  int loaded = 0;
  int refused = 0;
  for (const Case& call : kept_cases()) {
    const Bytes saved = accumulated(call, {0, 7}).save();
    for (int round = 0; round < 1500; ++round) {
      Bytes damaged = saved;
      for (auto count = random.between(1, 3); count > 0; --count) {
        const auto value = static_cast<std::byte>(
            random.chance(0.5) ? random.pick(std::array{0, 1, 2, 127, 128, 255}) : random.between(0, 255));
        damaged[random.between(0, std::ssize(saved) - 1)] = value;
      }
      try {
        const Accumulator accumulator = Accumulator::load(damaged);
        EXPECT_EQ(Accumulator::load(accumulator.save()).save(), accumulator.save());
        if (element_count(accumulator.result_shape()) > 1000) continue;
        AnyBuffer out(on_cpu(), accumulator.result_dtype(), accumulator.result_shape());
        accumulator.result(on_cpu(), out);
        ++loaded;
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(loaded, 100);
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace treefold::test
