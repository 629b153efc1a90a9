// Arrays past what 32 bits can index. They need about 13 GB, so they run only if TREEFOLD_LARGE is set.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "support/backends.hpp"
#include "support/data.hpp"
#include "support/order.hpp"
#include "support/placed_array.hpp"
#include "support/report.hpp"
#include "support/stage.hpp"
#include "treefold/matvec.hpp"
#include "treefold/segments.hpp"

namespace treefold::test {
namespace {

constexpr std::int64_t two_to_32 = std::int64_t{1} << 32;

AnyView broadcast(AnyView one, std::int64_t length) {
  one.shape = {length};
  one.strides = {0};
  return one;
}

// One host array serves for the input, the poison and the result in turn.
class Large : public BackendTest {
 protected:
  void SetUp() override {
    if (std::getenv("TREEFOLD_LARGE") == nullptr) GTEST_SKIP() << "set TREEFOLD_LARGE to run it";
    BackendTest::SetUp();
  }

  [[nodiscard]] AnyBuffer upload(const Array& array) const {
    AnyBuffer buffer(executor(), array.type, array.shape);
    buffer.copy_from_host(array.bytes.data(), array.bytes.size());
    return buffer;
  }

  void scan_through(Array& array, const Case& call) const {
    const AnyBuffer in = upload(array);
    fill(array, 0xa5);
    AnyBuffer out = upload(array);
    launch(executor(), call, in.view(), out.view());
    out.copy_to_host(array.bytes.data(), array.bytes.size());
  }

  void expect_reduction(const AnyBuffer& in, Op op, const Array& expected) const {
    PlacedArray out(executor(), expected.type, {});
    launch(executor(), {.op = op}, in.view(), out.view());
    expect_same_bits(std::string(name(op)), out.fetch().values, expected);
  }

  static void fill(Array& array, int byte) { std::memset(array.bytes.data(), byte, array.bytes.size()); }

  // Bytes are all equal if they equal their neighbours, which memcmp can tell at memory speed.
  static void expect_ones(const Array& array, std::int64_t first, std::int64_t end) {
    const std::byte* bytes = array.bytes.data();
    if (bytes[first] == std::byte{1} && std::memcmp(bytes + first, bytes + first + 1, end - first - 1) == 0)
      return;
    const std::int64_t wrong =
        std::find_if(bytes + first, bytes + end, [](std::byte b) { return b != std::byte{1}; }) - bytes;
    ADD_FAILURE() << end - first - std::count(bytes + first, bytes + end, std::byte{1})
                  << " wrong; the first, at " << wrong << ", is " << array.hex(wrong) << ", expected 0x01";
  }
};
TREEFOLD_ON_EVERY_BACKEND(Large);

TEST_P(Large, ScanPastA32BitIndex) {
  Array array(uint8, {two_to_32 + 1});
  array.set_bits(1, 1);
  array.set_bits(two_to_32, 1);
  scan_through(array, {.form = inclusive});
  EXPECT_EQ(array.hex(0), "0x00");
  expect_ones(array, 1, two_to_32);
  EXPECT_EQ(array.hex(two_to_32), "0x02");
}

TEST_P(Large, ExtentsFit32BitsButTheirProductDoesNot) {
  Array array(uint8, {262145, 1, 16384});
  fill(array, 1);
  scan_through(array, {.form = inclusive, .axes = Dims{1}});
  expect_ones(array, 0, array.size());
}

TEST_P(Large, SumAndArgmaxPastA32BitIndex) {
  Array array(uint8, {two_to_32 + 1001});
  fill(array, 1);
  array.set_bits(two_to_32 + 7, 9);
  array.set_bits(two_to_32 + 900, 9);
  const AnyBuffer in = upload(array);
  expect_reduction(in, Op::sum, bit_patterns(uint64, {two_to_32 + 1001 + 16}));
  expect_reduction(in, Op::argmax, bit_patterns(int64, {two_to_32 + 7}));
}

TEST_P(Large, FloatScanAndSumOfAGigabyte) {
  constexpr std::int64_t length = (1 << 28) + 5;
  const Case call = {.form = inclusive, .shape = {length}};
  Array array = make_input(call);
  Array expected = array;
  tree_scan(reinterpret_cast<float*>(expected.bytes.data()), length, std::plus{});
  expect_reduction(upload(array), Op::sum, expected.slice(length - 1, 1));
  scan_through(array, call);
  expect_same_bits(describe(call), array, expected);
}

TEST_P(Large, SegmentsPastA32BitIndex) {
  Array array(uint8, {two_to_32 + 1001});
  fill(array, 1);
  array.set_bits(two_to_32 + 7, 9);
  array.set_bits(two_to_32 + 900, 9);
  const AnyBuffer in = upload(array);
  const auto expect = [&](const Array& offsets, Op op, const Array& expected) {
    PlacedArray out(executor(), expected.type, expected.shape);
    const AnyBuffer bounds = upload(offsets);
    segment_reduce(executor(), in, bounds, out.view(), op);
    expect_same_bits(std::string(name(op)), out.fetch().values, expected);
  };
  const Array offsets = integers(int64, {1, 3, two_to_32 + 9, two_to_32 + 9, two_to_32 + 1000});
  expect(offsets, Op::sum, integers(uint64, {2, two_to_32 + 6 + 8, 0, 991 + 8}));
  expect(offsets, Op::argmax, integers(int64, {0, two_to_32 + 4, -1, 891}));
  expect(offsets, Op::count, integers(int64, {2, two_to_32 + 6, 0, 991}));
  expect(integers(uint32, {two_to_32 - 5001, two_to_32 - 1}), Op::sum, integers(uint64, {5000}));
}

TEST_P(Large, SegmentScanPastA32BitIndex) {
  Array array(uint8, {two_to_32 + 20});
  for (const std::int64_t place : {std::int64_t{1}, two_to_32 + 1, two_to_32 + 2}) array.set_bits(place, 1);
  AnyBuffer values = upload(array);
  const AnyBuffer offsets = upload(integers(uint64, {1, two_to_32 + 2, two_to_32 + 20}));
  segment_scan(executor(), values, offsets, values, Op::sum);
  values.copy_to_host(array.bytes.data(), array.bytes.size());
  EXPECT_EQ(array.hex(0), "0x00");
  expect_ones(array, 1, two_to_32 + 1);
  EXPECT_EQ(array.hex(two_to_32 + 1), "0x02");
  expect_ones(array, two_to_32 + 2, array.size());
}

TEST_P(Large, ReduceByKeyPastA32BitIndex) {
  Array array(uint8, {two_to_32 + 20});
  array.set_bits(two_to_32 + 3, 7);
  const AnyBuffer keys = upload(array);
  Stage stage(executor(), "three runs");
  const AnyView ones = broadcast(stage.input("one", numbers(uint8, {1})), array.size());
  const AnyView out_keys = stage.output("out_keys", uint8, {3});
  const AnyView out = stage.output("out", uint64, {3});
  stage.run([&] { EXPECT_EQ(reduce_by_key(executor(), keys, ones, out_keys, out, Op::sum), 3); });
  stage.expect("out_keys", integers(uint8, {0, 7, 0}));
  stage.expect("out", integers(uint64, {two_to_32 + 3, 1, 16}));
}

TEST_P(Large, CsrRowsPastA32BitIndex) {
  Stage stage(executor(), "broadcast entries");
  constexpr std::int64_t entries = two_to_32 + 4000;
  const CsrMatrix matrix =
      csr(stage.input("offsets", integers(int64, {two_to_32 - 5, two_to_32 + 2, two_to_32 + 3002})),
          broadcast(stage.input("columns", integers(int32, {1})), entries),
          broadcast(stage.input("values", numbers(float32, {2})), entries), {2, 2});
  const AnyView x = stage.input("x", numbers(float32, {100, 3}));
  const AnyView y = stage.output("y", float32, {2});
  stage.run([&] { matvec(executor(), matrix, x, y); });
  stage.expect("y", numbers(float32, {42, 18'000}));
}

TEST_P(Large, ScatterWithOneHotKey) {
  constexpr std::int64_t length = 13'107'200;
  Stage stage(executor(), "one hot key");
  const AnyView values = stage.input("values", filled(float32, {length}, 1));
  const AnyView keys = stage.input("keys", filled(int32, {length}, 1999));
  const AnyView out = stage.output("out", float32, {4000});
  stage.run([&] { scatter_reduce(executor(), values, keys, out, Op::sum); });
  Array expected(float32, {4000});
  expected.set_number(1999, length);
  stage.expect("out", expected);
}

}  // namespace
}  // namespace treefold::test
