// Bad calls: the kind of error, a message that names the cause, no byte written, and a library that still
// works.
#include <limits>

#include "support/backends.hpp"
#include "support/expect_error.hpp"
#include "support/placed_array.hpp"
#include "support/report.hpp"
#include "treefold/reduce.hpp"

namespace treefold::test {
namespace {

using Phrases = std::vector<std::string>;

class Errors : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (!IsSkipped() && !HasFatalFailure())
      arena_ = std::make_unique<PlacedArray>(executor(), filled(float32, {256}, 1));
  }

  // float32 views of one arena of ones, starting `first` elements in.
  AnyView at(std::int64_t first, const Dims& shape, const Dims& strides) {
    AnyView part = arena_->view();
    part.byte_offset += first * 4;
    part.shape = shape;
    part.strides = strides;
    return part;
  }
  AnyView at(std::int64_t first, const Dims& shape) { return at(first, shape, row_major_strides(shape)); }
  AnyView in(const Dims& shape, DType type = float32) { return as(type, at(0, shape)); }
  AnyView out(const Dims& shape, DType type = float32) { return as(type, at(128, shape)); }

  void expect_refused(ErrorKind kind, const Phrases& phrases, const std::function<void()>& action) {
    expect_error(kind, phrases, action);
    executor().wait();
    EXPECT_FALSE(arena_->first_changed_byte()) << "wrote before refusing: " << phrases[0];
    check({.form = inclusive, .shape = {100}});
  }
  void expect_refused(ErrorKind kind, const Phrases& phrases, const Case& call, const AnyView& from,
                      const AnyView& to) {
    expect_refused(kind, phrases, [&] { launch(executor(), call, from, to); });
  }

  void expect_arena_starts(const std::vector<double>& values) {
    expect_same_bits("the arena", arena_->fetch().values.slice(0, std::ssize(values)),
                     numbers(float32, values));
  }

 private:
  static AnyView as(DType type, AnyView part) {
    part.dtype = type;
    return part;
  }

  std::unique_ptr<PlacedArray> arena_;
};
TREEFOLD_ON_EVERY_BACKEND(Errors);

const Case scan_all = {.form = inclusive};

TEST_P(Errors, WrongAxis) {
  constexpr auto kind = ErrorKind::axis;
  expect_refused(kind, {"axis 2", "(3, 4)", "-2 to 1"}, {.axes = Dims{2}}, in({3, 4}), out({3}));
  expect_refused(kind, {"axis -3", "(3, 4)"}, {.form = inclusive, .axes = Dims{-3}}, in({3, 4}), out({3, 4}));
  expect_refused(kind, {"axis 4294967296"}, {.axes = Dims{std::int64_t{1} << 32}}, in({3, 4}), out({4}));
  expect_refused(kind, {"axis 1", "twice"}, {.axes = Dims{1, -1}}, in({3, 4}), out({3}));
  expect_refused(kind, {"axis 0", "no axes"}, {.form = inclusive, .axes = Dims{0}}, in({}), out({}));
}

TEST_P(Errors, WrongShape) {
  constexpr auto kind = ErrorKind::shape;
  expect_refused(kind, {"out", "(4,)", "(3,)"}, {.axes = Dims{1}}, in({3, 4}), out({4}));
  expect_refused(kind, {"out", "(1, 3)", "(3, 1)"}, {.axes = Dims{1}}, in({3, 4}), out({1, 3}));
  expect_refused(kind, {"out", "(4, 3)", "(3, 4)"}, scan_all, in({3, 4}), out({4, 3}));
  expect_refused(kind, {"out", "(12,)"}, {.form = inclusive, .axes = Dims{0}}, in({3, 4}), out({12}));
  expect_refused(kind, {"in", "strides (1,)"}, {}, at(0, {3, 4}, {1}), out({}));
  expect_refused(kind, {"(3, -4)", "negative"}, {}, at(0, {3, -4}, {4, 1}), out({}));
  expect_refused(kind, {"(3,)", "not one value"},
                 [&] { reduce<float>(executor(), in({3, 4}), sum, {.axes = {1}}); });
}

TEST_P(Errors, AbsurdShape) {
  constexpr std::int64_t huge = std::int64_t{1} << 40;
  expect_refused(ErrorKind::shape, {"1099511627776", "limit"}, {}, at(0, {huge, huge}, {0, 0}), out({}));
  expect_refused(ErrorKind::shape, {"in", "spans", "limit"}, {}, at(0, {huge}, {huge}), out({}));
  expect_refused(ErrorKind::shape, {"in", "spans"}, {},
                 at(0, {2}, {std::numeric_limits<std::int64_t>::min()}), out({}));
  expect_refused(ErrorKind::shape, {"32 dimensions"}, [&] { in(std::vector<int>(33, 1)); });
}

TEST_P(Errors, EmptyAxisWithNoIdentity) {
  for (const Op op : {Op::min, Op::max, Op::argmin, Op::argmax}) {
    expect_refused(ErrorKind::shape, {"axis 1", "empty", std::string(name(op)), "initial"},
                   {.op = op, .axes = Dims{1}}, in({3, 0}), out({3}, result_dtype(op, float32)));
  }
}

TEST_P(Errors, WrongType) {
  constexpr auto kind = ErrorKind::type;
  expect_refused(kind, {"float32", "int32"}, {}, in({4}), out({}, int32));
  expect_refused(kind, {"complex64", "float64"}, scan_all, in({4}, complex64), out({4}, float64));
  expect_refused(kind, {"max", "complex64", "order"}, {.op = Op::max}, in({4}, complex64),
                 out({}, complex64));
  expect_refused(kind, {"argmin", "int64", "int32"}, {.op = Op::argmin}, in({4}), out({}, int32));
  expect_refused(ErrorKind::value, {"argmax", "no scan"}, {.form = inclusive, .op = Op::argmax}, in({4}),
                 out({4}, int64));
}

TEST_P(Errors, WrongInitialValue) {
  constexpr auto kind = ErrorKind::value;
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  expect_refused(kind, {"initial", "0.5", "int64"}, {.initial = 0.5}, in({4}, int32), out({}, int64));
  expect_refused(kind, {"initial", "nan"}, {.initial = nan}, in({4}, int32), out({}, int64));
  expect_refused(kind, {"initial", "300", "255"}, {.op = Op::max, .initial = 300}, in({4}, uint8),
                 out({}, uint8));
  expect_refused(kind, {"initial", "-1", "uint64"}, {.form = exclusive, .initial = -1}, in({4}, uint8),
                 out({4}, uint64));
  expect_refused(kind, {"initial", "128", "int8"}, {.op = Op::argmin, .initial = 128}, in({4}, int8),
                 out({}, int64));
  expect_refused(ErrorKind::type, {"initial", "complex64"}, {.initial = std::complex<float>(1, 2)}, in({4}),
                 out({}));
}

TEST_P(Errors, OverlappingViews) {
  constexpr auto kind = ErrorKind::overlap;
  expect_refused(kind, {"overlaps", "4 bytes"}, scan_all, at(0, {10}), at(1, {10}));
  expect_refused(kind, {"overlaps", "-36 bytes"}, scan_all, at(9, {10}), at(0, {10}));
  expect_refused(kind, {"overlaps"}, scan_all, at(0, {10}), at(9, {10}, {-1}));
  expect_refused(kind, {"overlaps", "strides"}, scan_all, at(0, {4, 4}), at(0, {4, 4}, {1, 4}));
  expect_refused(kind, {"overlaps", "element size"}, scan_all, in({10}), in({10}, float64));
  expect_refused(kind, {"overlaps"}, {.axes = Dims{0}}, at(0, {3, 4}), at(8, {4}));
  expect_refused(kind, {"overlap itself", "(0,)"}, scan_all, in({10}), at(128, {10}, {0}));
  expect_refused(kind, {"overlap itself", "(2, 1)"}, scan_all, in({3, 3}), at(128, {3, 3}, {2, 1}));
}

TEST_P(Errors, OneColumnIntoTheNextIsNoOverlap) {
  launch(executor(), scan_all, at(0, {4}, {2}), at(1, {4}, {2}));
  expect_arena_starts({1, 1, 1, 2, 1, 3, 1, 4, 1, 1});
}

TEST_P(Errors, TheLeftHalfIntoTheRightIsNoOverlap) {
  launch(executor(), {.form = exclusive, .axes = Dims{0}}, at(0, {3, 2}, {4, 1}), at(2, {3, 2}, {4, 1}));
  expect_arena_starts({1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 1});
}

TEST_P(Errors, RowSumsIntoTheLastColumnAreNoOverlap) {
  launch(executor(), {.axes = Dims{1}}, at(0, {2, 3}, {4, 1}), at(3, {2}, {4}));
  expect_arena_starts({1, 1, 1, 3, 1, 1, 1, 3, 1});
}

TEST_P(Errors, NullAndMisalignedPointers) {
  constexpr auto kind = ErrorKind::value;
  void* const null = nullptr;
  expect_refused(kind, {"in is null", "(4,)"}, {}, view(null, float32, {4}), out({}));
  expect_refused(kind, {"out is null"}, scan_all, in({4}), view(null, float32, {4}));
  AnyView crooked = in({4});
  crooked.byte_offset += 2;
  expect_refused(kind, {"in is misaligned", "multiple of 4", "off by 2"}, {}, crooked, out({}));
  crooked = out({4}, float64);
  crooked.byte_offset += 4;
  expect_refused(kind, {"out is misaligned", "multiple of 8"}, scan_all, in({4}), crooked);
}

TEST_P(Errors, AnEmptyArrayMayBeNull) {
  void* const null = nullptr;
  launch(executor(), scan_all, view(null, float32, {0, 2}), view(null, float32, {0, 2}));
  launch(executor(), {.axes = Dims{0}}, view(null, float32, {0, 2}), at(0, {2}));
  expect_arena_starts({0, 0, 1});
}

TEST_P(Errors, AViewInAnotherDevicesMemory) {
  AnyView elsewhere = in({4});
  elsewhere.space = executor().space() == Space::host ? Space::cuda : Space::host;
  expect_refused(ErrorKind::device, {"in is in", executor().name()}, {}, elsewhere, out({}));
}

TEST_P(Errors, AbsentDevice) {
  expect_refused(ErrorKind::device, {"'abacus'", "cpu"}, [] { on_device("abacus"); });
  expect_refused(ErrorKind::device, {"'cuda:x'"}, [] { on_device("cuda:x"); });
  for (const Device& device : devices()) {
    if (device.name == "cpu") continue;
    const bool none = device.name.find(':') == std::string::npos;
    expect_refused(ErrorKind::device, {none ? device.description : "4096"},
                   [&] { on_device(device.name.substr(0, device.name.find(':')) + ":4096"); });
  }
}

TEST_P(Errors, AbsurdAllocation) {
  constexpr std::int64_t huge = std::int64_t{1} << 60;
  expect_refused(ErrorKind::memory, {std::to_string(huge)},
                 [&] { const AnyBuffer buffer(executor(), uint8, {huge}); });
  expect_refused(ErrorKind::memory, {"16 bytes", "limit"},
                 [&] { const AnyBuffer buffer(executor(), complex128, {huge}); });
}

}  // namespace
}  // namespace treefold::test
