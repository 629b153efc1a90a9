// Dot products and linear recurrences.
#include "support/backends.hpp"
#include "support/data.hpp"
#include "support/expect_error.hpp"
#include "support/placed_array.hpp"
#include "support/random_case.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"
#include "treefold/dot.hpp"
#include "treefold/recurrence.hpp"

namespace treefold::test {
namespace {

// The second input: y of a dot product, a of a recurrence.
struct Second {
  DType type;
  Layout layout = {};
};

enum class Start : std::uint8_t { none, shared, each_line };

Case data_for(Case call, DType type, Op op) {
  call.in = type;
  call.op = op;
  call.seed = ~call.seed;
  return call;
}

Array repeated(const Scalar& value, const Dims& shape) {
  Array array(value.dtype(), shape);
  const std::size_t bytes = size_of(value.dtype());
  for (std::size_t at = 0; at < array.bytes.size(); at += bytes)
    std::memcpy(&array.bytes[at], value.data(), bytes);
  return array;
}

// A pair of input types and a result type. Half of the draws are one type throughout, which has the typed
// kernels.
std::array<DType, 3> random_types(Random& random, bool inexact) {
  if (const DType type = random.pick(real_types); random.chance(0.5)) return {type, type, type};
  while (true) {
    const std::array types = {random.pick(every_type), random.pick(every_type), random.pick(every_type)};
    if (accepts(Op::sum, types[0], types[2]) && accepts(Op::sum, types[1], types[2]) && types[2] != boolean &&
        (!inexact || is_inexact(types[2])))
      return types;
  }
}

class TwoInputs : public BackendTest {
 protected:
  // Each returns the result, having checked it.
  Array check_dot(const Case& call, const Second& second) const {  // NOLINT(modernize-use-nodiscard)
    const Array x = make_input(call);
    PlacedArray y(executor(), make_input(data_for(call, second.type, Op::sum)), second.layout, call.margins);
    Array result = test::run(executor(), call, x, [&](const AnyView& in, const AnyView& out) {
      dot(executor(), in, y.view(), out, {.axes = call.axes ? AxisSet(*call.axes) : AxisSet()});
    });
    expect_same_bits("dot with " + std::string(name(second.type)) + " as " + describe(call), result,
                     dot_reference(call, x, y.placed_values()));
    return result;
  }

  // With no second input, every factor is one scalar.
  Array check_recurrence(const Case& call, const std::optional<Second>& second,
                         Start start) const {  // NOLINT(modernize-use-nodiscard)
    const Array b = make_input(call);
    const Scalar factor = -0.999F;
    PlacedArray a(executor(),
                  second ? make_input(data_for(call, second->type, Op::prod)) : repeated(factor, call.shape),
                  second ? second->layout : Layout{}, call.margins);
    Case per_line = call;
    per_line.form = reduction;
    per_line.keepdims = call.seed % 2 == 0;
    const Scalar shared = make_initial(call);
    Random random(call.seed);
    PlacedArray starts(executor(),
                       start == Start::shared
                           ? repeated(shared, per_line.out_shape())
                           : make_input({.in = call.out_type(), .shape = per_line.out_shape()}),
                       random_layout(random, per_line.out_shape(), Repeats::sometimes), call.margins);

    RecurrenceOptions options = {.axis = call.axes.value_or(Dims{0})[0], .reverse = call.reverse};
    if (start != Start::none)
      options.initial = start == Start::shared ? ScalarOrArray(shared) : ScalarOrArray(starts.view());
    Array result = test::run(executor(), call, b, [&](const AnyView& in, const AnyView& out) {
      linear_recurrence(executor(), second ? ScalarOrArray(a.view()) : ScalarOrArray(factor), in, out,
                        options);
    });
    expect_same_bits(
        "recurrence, start " + std::to_string(static_cast<int>(start)) + ", as " + describe(call), result,
        recurrence_reference(call, a.placed_values(), b,
                             start == Start::none ? std::nullopt : std::optional(starts.placed_values())));
    return result;
  }
};
TREEFOLD_ON_EVERY_BACKEND(TwoInputs);

TEST_P(TwoInputs, RandomDotProducts) {
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    const auto [x, y, out] = random_types(random, false);
    Case call = random_geometry(random, reduction, x, out, round % 20 == 0 ? 1'000'000 : 40'000);
    if (random.chance(0.2)) call.flavour = random.pick(every_flavour);
    check_dot(call, {y, random.chance(0.5) ? call.in_layout
                                           : random_layout(random, call.shape, Repeats::sometimes)});
  }
}

TEST_P(TwoInputs, RandomRecurrences) {
  Random random(2);
  for (int round = 0; round < 500; ++round) {
    const auto [b, a, out] = random_types(random, true);
    Case call = random_geometry(random, inclusive, b, out, round % 20 == 0 ? 500'000 : 30'000);
    if (!call.axes) call.axes = Dims{-1};
    if (random.chance(0.2)) call.flavour = random.pick(every_flavour);
    std::optional<Second> second;
    if (random.chance(0.8))
      second = {a,
                random.chance(0.5) ? call.in_layout : random_layout(random, call.shape, Repeats::sometimes)};
    check_recurrence(call, second, random.pick(std::array{Start::none, Start::shared, Start::each_line}));
  }
}

// Also guards the bits of earlier releases: the two digests never change.
TEST_P(TwoInputs, EachStrategy) {
  std::uint64_t dots = 0;
  std::uint64_t recurrences = 0;
  const std::vector<std::pair<Dims, int>> shapes = {{{70'001}, 0},  {{3, 9001}, 1}, {{2100, 40}, 0},
                                                    {{9001, 3}, 0}, {{3, 2001}, 0}, {{2001, 3}, 1}};
  for (const DType type : {float16, bfloat16, float32, float64, complex64, complex128}) {
    for (const auto& [shape, axis] : shapes) {
      Case call = {.in = type, .shape = shape, .axes = Dims{axis}, .margins = Margins::exact};
      dots = scramble(dots) ^ digest(check_dot(call, {type}));
      call.form = inclusive;
      call.reverse = axis == 1;
      recurrences = scramble(recurrences) ^ digest(check_recurrence(call, Second{type}, Start::each_line));
    }
  }
  EXPECT_EQ(dots, 0xd37ad256e5667a32U);
  EXPECT_EQ(recurrences, 0x13fe579144d89cebU);
}

TEST_P(TwoInputs, ARecurrenceKeepsItsOperandsInOrder) {
  const auto a = to_device(executor(), std::array{2.0F, 3.0F, 0.5F, 4.0F});
  auto b = to_device(executor(), std::array{1.0F, 2.0F, 3.0F, 4.0F});
  Buffer<float> h(executor(), {4});
  linear_recurrence(executor(), a, b, h);
  EXPECT_EQ(h.to_vector(), (std::vector<float>{1, 5, 5.5, 26}));
  linear_recurrence(executor(), a, b, h, {.reverse = true});
  EXPECT_EQ(h.to_vector(), (std::vector<float>{35, 17, 5, 4}));
  linear_recurrence(executor(), 0.5, b, b, {.initial = 8});
  EXPECT_EQ(b.to_vector(), (std::vector<float>{5, 4.5, 5.25, 6.625}));
}

TEST_P(TwoInputs, ARecurrenceMayOverwriteItsFactors) {
  const Case call = {
      .form = inclusive, .op = Op::prod, .shape = {700, 77}, .axes = Dims{0}, .in_place = true};
  const Array a = make_input(call);
  const Array terms = make_input({.shape = call.shape});
  PlacedArray b(executor(), terms);
  const Array h = test::run(executor(), call, a, [&](const AnyView& in, const AnyView& out) {
    linear_recurrence(executor(), in, b.view(), out, {.axis = 0});
  });
  expect_same_bits("in place of a", h, recurrence_reference(call, a, terms, std::nullopt));
}

TEST_P(TwoInputs, AreBroadcastAgainstEachOther) {
  const auto matrix = to_device(executor(), std::array{1.0, 2.0, 3.0, 4.0, 5.0, 6.0}, {2, 3});
  const auto row = to_device(executor(), std::array{1.0, 10.0, 100.0});
  const auto column = to_device(executor(), std::array{2.0, -1.0}, {2, 1});
  Buffer<double> two(executor(), {2});
  dot(executor(), row, matrix, two, {.axes = {1}});
  EXPECT_EQ(two.to_vector(), (std::vector<double>{321, 654}));
  EXPECT_EQ(dot(executor(), column, row), 111);

  Buffer<double> h(executor(), {2, 3});
  linear_recurrence(executor(), column, row, h, {.initial = column});
  EXPECT_EQ(h.to_vector(), (std::vector<double>{5, 20, 140, 2, 8, 92}));
}

TEST_P(TwoInputs, DotProductsWidenAndMayBeEmpty) {
  const auto bytes = to_device(executor(), std::array<std::int8_t, 2>{-128, 127});
  static_assert(std::is_same_v<decltype(dot(executor(), bytes, bytes)), std::int64_t>);
  EXPECT_EQ(dot(executor(), bytes, bytes), 32513);
  const auto floats = to_device(executor(), std::array{4097.0F});
  EXPECT_EQ(dot<double>(executor(), floats, floats), 4097.0 * 4097);
  Buffer<float> none(executor(), {0});
  EXPECT_EQ(dot(executor(), none, none), 0);
  linear_recurrence(executor(), none, none, none);
}

TEST_P(TwoInputs, BadCallsNameTheirCause) {
  Buffer<float> three(executor(), {3});
  Buffer<float> four(executor(), {4});
  Buffer<float> h(executor(), {4});
  Buffer<double> doubles(executor(), {4});
  Buffer<int> integers(executor(), {4});
  using enum ErrorKind;
  expect_error(shape, {"dot", "(3,)", "(4,)", "broadcast"}, [&] { dot(executor(), three, four); });
  expect_error(type, {"y is float64", "float32"}, [&] { dot<float>(executor(), four, doubles); });
  expect_error(overlap, {"overlaps y"}, [&] { dot(executor(), four, h, view(h.data(), {})); });
  expect_error(shape, {"linear_recurrence", "(3,)", "(4,)"},
               [&] { linear_recurrence(executor(), three, four, h); });
  expect_error(shape, {"out", "(3,)", "(4,)"}, [&] { linear_recurrence(executor(), 1, four, three); });
  expect_error(type, {"b is int32", "float"}, [&] { linear_recurrence(executor(), 1, integers, integers); });
  expect_error(type, {"a is float64"}, [&] { linear_recurrence(executor(), doubles, four, h); });
  expect_error(type, {"a is complex64"},
               [&] { linear_recurrence(executor(), std::complex(1.0F, 1.0F), four, h); });
  expect_error(axis, {"axis 1"}, [&] { linear_recurrence(executor(), 1, four, h, {.axis = 1}); });
  expect_error(shape, {"initial", "(3,)"},
               [&] { linear_recurrence(executor(), 1, four, h, {.initial = three}); });
  expect_error(type, {"initial is float64"},
               [&] { linear_recurrence(executor(), 1, four, h, {.initial = view(doubles.data(), {})}); });
  expect_error(overlap, {"overlaps initial"},
               [&] { linear_recurrence(executor(), 1, four, h, {.initial = view(h.data() + 3, {})}); });
}

}  // namespace
}  // namespace treefold::test
