// Bad offsets and keys, which only a kernel can see. Every back end reports them in the same words.
#include "support/expect_error.hpp"
#include "support/ragged_check.hpp"
#include "support/report.hpp"
#include "treefold/segments.hpp"

namespace treefold::test {
namespace {

using std::to_string;

constexpr const char* advice = "; set drop_out_of_range to leave such values out";

class RaggedFaults : public RaggedTest {
 protected:
  // The fault must be reported once, and leave nothing behind that spoils the next call.
  void expect_fault(const RaggedCase& call, const RaggedInput& input, const std::string& problem) const {
    constexpr std::array names = {"segment_reduce", "reduce_by_key", "reduce_by_key", "scatter_reduce",
                                  "Grouping"};
    const std::string caller = call.reduces() ? names.at(static_cast<std::size_t>(call.by)) : "segment_scan";
    SCOPED_TRACE(describe(with_input(call, input)));
    RaggedRun placed(executor(), with_input(call, input), input);
    const Array before = placed.out();
    expect_message(finds_runs(call.by) ? ErrorKind::shape : ErrorKind::value, caller + ": " + problem,
                   [&] { placed.run(); });
    if (call.by == By::offsets) expect_same_bits("out after " + problem, placed.out(), before);
    check({.by = call.by, .lengths = {2, 0, 1100}});
  }

  // For ten values.
  void expect_offsets_fault(const Array& offsets, const std::string& problem) const {
    const Array values = filled(float32, {10}, 1);
    expect_fault({}, {values, offsets, offsets.size() - 1}, problem);
    expect_fault({.each = {.form = inclusive}}, {values, offsets, 10}, problem);
  }
};
TREEFOLD_ON_EVERY_BACKEND(RaggedFaults);

TEST_P(RaggedFaults, DecreasingOffsets) {
  for (const DType type : index_types) {
    expect_offsets_fault(integers(type, {0, 7, 6, 10}),
                         "offsets[2] is 6, but offsets[1] is 7, and offsets must not decrease");
    expect_offsets_fault(integers(type, {10, 0}),
                         "offsets[1] is 0, but offsets[0] is 10, and offsets must not decrease");
  }
}

TEST_P(RaggedFaults, OffsetsOutOfRange) {
  const std::vector<std::tuple<DType, std::int64_t, std::string>> offsets = {
      {int32, 11, "11"},
      {int32, -1, "-1"},
      {int32, INT32_MIN, "-2147483648"},
      {int32, INT32_MAX, "2147483647"},
      {uint32, -1, "4294967295"},
      {int64, (1LL << 32) + 5, "4294967301"},
      {int64, INT64_MIN, "-9223372036854775808"},
      {int64, INT64_MAX, "9223372036854775807"},
      {uint64, INT64_MIN, "9223372036854775808"},
      {uint64, -1, "18446744073709551615"}};
  for (const auto& [type, bad, text] : offsets) {
    const std::string problem = "] is " + text + ", but with 10 values it must be from 0 to 10";
    expect_offsets_fault(integers(type, {bad}), "offsets[0" + problem);
    expect_offsets_fault(integers(type, {bad, 5, 10}), "offsets[0" + problem);
    expect_offsets_fault(integers(type, {0, bad, 10}), "offsets[1" + problem);
    expect_offsets_fault(integers(type, {0, 5, bad}), "offsets[2" + problem);
  }
  expect_fault({}, {numbers(float32, {}), integers(int32, {0, 1}), 1},
               "offsets[1] is 1, but with 0 values it must be from 0 to 0");
}

TEST_P(RaggedFaults, BadOffsetsWithEachKindOfKernel) {
  for (const Case& each : {Case{.op = Op::var}, Case{.op = Op::count}, Case{.op = Op::argmin, .in = int16},
                           Case{.form = exclusive, .reverse = true, .in_place = true}}) {
    for (const Dims& features : {Dims{}, Dims{5}, Dims{2, 3}}) {
      RaggedCase call = {
          .each = each, .lengths = {3, 2000, 0, 5}, .features = features, .index_layout = {{-2}}};
      call.each.in_layout.strides = column_major_strides(call.with_features(call.elements()));
      RaggedInput input = make_ragged_input(call);
      input.indices.set_bits(4, 2002);
      expect_fault(call, input, "offsets[4] is 2002, but offsets[3] is 2003, and offsets must not decrease");
    }
  }
}

// Each round adds a fault before the others, often in another thread's share, and of the other kind.
TEST_P(RaggedFaults, TheLowestOffsetWins) {
  for (const Form form : {reduction, inclusive}) {
    const RaggedCase call = {.each = {.form = form}, .lengths = repeated(2, 40'000)};
    RaggedInput input = make_ragged_input(call);
    for (const std::int64_t index : {40'000, 32'768, 20'001, 1024, 255, 32, 3}) {
      const bool falls = index % 2 == 0;
      input.indices.set_bits(index, falls ? 1 : 80'001);
      const std::string before = "offsets[" + to_string(index - 1) + "] is " + to_string(2 * index - 2);
      expect_fault(call, input,
                   "offsets[" + to_string(index) + "] is " +
                       (falls ? "1, but " + before + ", and offsets must not decrease"
                              : "80001, but with 80000 values it must be from 0 to 80000"));
    }
  }
}

// Each is in range, but together the segments would hold far more than there are values.
TEST_P(RaggedFaults, OffsetsThatZigzag) {
  for (const Form form : {reduction, inclusive}) {
    const RaggedCase call = {.each = {.form = form}, .lengths = repeated(10, 3000)};
    RaggedInput input = make_ragged_input(call);
    for (std::int64_t i = 0; i <= 3000; ++i) input.indices.set_bits(i, i % 2 * 30'000);
    expect_fault(call, input, "offsets[2] is 0, but offsets[1] is 30000, and offsets must not decrease");
  }
}

TEST_P(RaggedFaults, KeysOutOfRange) {
  const std::vector<std::tuple<DType, std::int64_t, std::string>> keys = {
      {int8, -128, "-128"},
      {uint8, 255, "255"},
      {int16, 256, "256"},
      {uint16, -1, "65535"},
      {int32, 3, "3"},
      {int32, -1, "-1"},
      {uint32, INT32_MIN, "2147483648"},
      {int64, 1LL << 32, "4294967296"},
      {int64, INT64_MIN, "-9223372036854775808"},
      {uint64, -1, "18446744073709551615"}};
  for (const By by : {By::keys, By::grouping}) {
    for (const auto& [type, bad, text] : keys) {
      for (const Array& values : {filled(float32, {4}, 1), filled(float64, {4, 3}, 1)}) {
        expect_fault({.by = by}, {values, integers(type, {2, 0, bad, 1}), 3},
                     "keys[2] is " + text + ", but with 3 groups it must be from 0 to 2" + advice);
      }
    }
    expect_fault({.by = by}, {filled(float32, {2}, 1), integers(int32, {0, 0}), 0},
                 std::string("keys[0] is 0, but with 0 groups there can be none") + advice);
  }
}

TEST_P(RaggedFaults, TheLowestKeyWins) {
  for (const By by : {By::keys, By::grouping}) {
    const RaggedCase call = {.by = by, .lengths = repeated(70, 1000)};
    RaggedInput input = make_ragged_input(call);
    for (const std::int64_t index : {69'999, 32'768, 1025, 31, 0}) {
      const std::int64_t bad = index % 2 == 0 ? 1000 + index : -index;
      input.indices.set_bits(index, bad);
      expect_fault(call, input,
                   "keys[" + to_string(index) + "] is " + to_string(bad) +
                       ", but with 1000 groups it must be from 0 to 999" + advice);
    }
  }
}

TEST_P(RaggedFaults, MoreRunsThanRoom) {
  for (const By by : {By::runs, By::counted_runs}) {
    for (const Op op : {Op::sum, Op::var}) {
      const RaggedCase call = {.by = by, .each = {.op = op}, .lengths = uniform_lengths(5000, 1, 9)};
      RaggedInput input = make_ragged_input(call);
      for (const std::int64_t room : {4999, 1024, 1, 0}) {
        input.results = room;
        expect_fault(call, input, "the keys have 5000 runs, but out has room for " + to_string(room));
      }
    }
    expect_fault({.by = by}, {numbers(float32, {1}), integers(int8, {4}), 0},
                 "the keys have 1 run, but out has room for 0");
  }
}

// Where faults wait for `wait`, several calls can be queued behind one.
TEST_P(RaggedFaults, TheFirstCallsFaultIsReportedAndOtherCallsStillWork) {
  Stage stage(executor(), "three calls");
  const AnyView values = stage.input("values", numbers(float32, {1, 2, 4}));
  const AnyView good = stage.input("good", integers(int32, {0, 1, 3}));
  const AnyView bad = stage.input("bad", integers(int32, {0, 1, 4}));
  const AnyView keys = stage.input("keys", integers(int32, {7, 0, 0}));
  const AnyView lost = stage.output("lost", float32, {2});
  const AnyView out = stage.output("out", float32, {2});
  const std::vector<std::function<void()>> steps = {
      [&] { segment_reduce(executor(), values, bad, lost, Op::sum); },
      [&] { scatter_reduce(executor(), values, keys, lost, Op::sum); },
      [&] { segment_reduce(executor(), values, good, out, Op::sum); }, [&] { executor().wait(); }};
  std::vector<std::string> messages;
  stage.run([&] {
    for (const auto& step : steps) {
      try {
        step();
      } catch (const Error& error) {
        messages.emplace_back(error.what());
      }
    }
  });
  ASSERT_FALSE(messages.empty());
  EXPECT_EQ(messages[0], "segment_reduce: offsets[2] is 4, but with 3 values it must be from 0 to 3");
  stage.expect("out", numbers(float32, {1, 6}));
}

TEST_P(RaggedFaults, ACopyToTheHostReportsItToo) {
  const auto values = to_device(executor(), std::vector{1.0F, 2.0F});
  const auto offsets = to_device(executor(), std::vector{0, 3});
  Buffer<float> out(executor(), {1});
  expect_error(ErrorKind::value, {"offsets[1] is 3"}, [&] {
    segment_reduce(executor(), values, offsets, out, Op::sum);
    static_cast<void>(out.to_vector());
  });
  EXPECT_NO_THROW(executor().wait());
}

}  // namespace
}  // namespace treefold::test
