// Shapes, and views made from pointers, ranges and anything shaped like an mdspan.
#include "treefold/core/view.hpp"

#include <gtest/gtest.h>

#include <list>
#include <span>

#include "support/expect_error.hpp"
#include "treefold/reduce.hpp"

namespace treefold::test {
namespace {

// The members of std::mdspan that a view reads, for a column-major matrix of 2 rows and 3 columns.
struct MdspanLookAlike {
  const double* values;

  static constexpr std::size_t rank() { return 2; }
  [[nodiscard]] int extent(std::size_t axis) const { return axis == 0 ? 2 : 3; }
  [[nodiscard]] int stride(std::size_t axis) const { return axis == 0 ? 1 : 2; }
  [[nodiscard]] const double* const& data_handle() const { return values; }
};

static_assert(Viewable<std::vector<float>> && Viewable<std::span<const int>> && Viewable<MdspanLookAlike>);
static_assert(!Viewable<std::list<float>> && !Viewable<std::vector<bool>> && !Viewable<float*>);
static_assert(std::convertible_to<View<float>, AnyView> && std::convertible_to<View<float>, AnyConstView>);
static_assert(!std::convertible_to<View<const float>, AnyView> &&
              !std::convertible_to<AnyConstView, AnyView>);

TEST(Dims, CountsElementsAndMakesDenseStrides) {
  EXPECT_EQ(element_count({}), 1);
  EXPECT_EQ(element_count({2, std::size_t{3}, short{4}}), 24);
  EXPECT_EQ(element_count({2, 0, 4}), 0);
  EXPECT_EQ(row_major_strides({2, 3, 4}), (Dims{12, 4, 1}));
  EXPECT_EQ(column_major_strides({2, 3, 4}), (Dims{1, 2, 6}));
}

TEST(Dims, RefusesAbsurdShapesEvenWhenEmpty) {
  constexpr std::int64_t huge = std::int64_t{1} << 32;
  expect_error(ErrorKind::shape, {"(2, -1)", "negative"}, [] { element_count({2, -1}); });
  expect_error(ErrorKind::shape, {"limit"}, [] { element_count({huge, huge}); });
  expect_error(ErrorKind::shape, {"limit"}, [] { row_major_strides({0, huge, huge}); });
}

TEST(Dims, Holds32EntriesAndNoMore) {
  Dims dims = std::vector<int>(32, 1);
  EXPECT_EQ(dims.size(), 32);
  expect_error(ErrorKind::shape, {"32"}, [&] { dims.push_back(1); });
}

TEST(Dims, PrintsAsATuple) {
  EXPECT_EQ(to_string(Dims{}), "()");
  EXPECT_EQ(to_string(Dims{3}), "(3,)");
  EXPECT_EQ(to_string(Dims{2, -3}), "(2, -3)");
}

TEST(Dims, ReducedShapeDropsTheListedAxes) {
  EXPECT_EQ(reduced_shape({2, 3, 4}, {}), Dims{});
  EXPECT_EQ(reduced_shape({2, 3, 4}, {0}), (Dims{3, 4}));
  EXPECT_EQ(reduced_shape({2, 3, 4}, {-1, 0}), Dims{3});
  EXPECT_EQ(reduced_shape({2, 3, 4}, {-1, 0}, {.keepdims = true}), (Dims{1, 3, 1}));
  EXPECT_EQ(reduced_shape({2, 3, 4}, {}, {.keepdims = true}), (Dims{1, 1, 1}));
  EXPECT_EQ(reduced_shape({2, 3, 4}, Dims{}), (Dims{2, 3, 4}));
  EXPECT_EQ(reduced_shape({2, 3, 4}, 1), (Dims{2, 4}));
  EXPECT_EQ(reduced_shape({2, 3, 4}, std::vector<std::size_t>{0, 2}), Dims{3});
}

TEST(View, OfARangeHasOneDimension) {
  std::vector<std::int16_t> values(6);
  const AnyView whole = view(values);
  EXPECT_EQ(whole.handle, values.data());
  EXPECT_EQ(whole.dtype, DType::int16);
  EXPECT_EQ(whole.shape, Dims{6});
  EXPECT_EQ(whole.strides, Dims{1});
  EXPECT_EQ(view(std::span(values).subspan(2)).handle, &values[2]);

  const float built_in[] = {1, 2, 4};
  EXPECT_EQ(reduce(on_cpu(), built_in, sum), 7);
}

TEST(View, ReshapesARangeOnlyToItsOwnSize) {
  const std::vector<std::complex<float>> values(6);
  const AnyConstView matrix = view(values, {2, 3});
  EXPECT_EQ(matrix.dtype, DType::complex64);
  EXPECT_EQ(matrix.strides, (Dims{3, 1}));
  expect_error(ErrorKind::shape, {"(2, 4)", "8 elements", "has 6"}, [&] { view(values, {2, 4}); });
  const float built_in[6] = {};
  expect_error(ErrorKind::shape, {"has 6"}, [&] { view(built_in, {100, 100}); });
}

// A view of a temporary owner would dangle, and a result written to one would be lost.
template <class T>
concept ViewableAsTemporary = requires { view(std::declval<T>()); };
static_assert(ViewableAsTemporary<std::span<float>> && !ViewableAsTemporary<std::vector<float>>);

struct RankZero {
  float* element;
  static constexpr std::size_t rank() { return 0; }
  static int extent(std::size_t /*axis*/) { return 1; }
  [[nodiscard]] float* data_handle() const { return element; }
};

TEST(View, OfAnMdspanOfRankZeroNeedsNoStrides) {
  float total = 0;
  reduce(on_cpu(), std::array{1.0F, 2.0F}, RankZero{&total}, sum);
  EXPECT_EQ(total, 3);
}

TEST(View, OfAnMdspanKeepsItsStrides) {
  const std::array<double, 6> values = {1, 2, 10, 20, 100, 200};
  const MdspanLookAlike matrix = {values.data()};
  EXPECT_EQ(view(matrix).shape, (Dims{2, 3}));
  EXPECT_EQ(view(matrix).strides, (Dims{1, 2}));

  std::vector<double> row_sums(2);
  reduce(on_cpu(), matrix, row_sums, sum, {.axes = {1}});
  EXPECT_EQ(row_sums, (std::vector<double>{111, 222}));
}

}  // namespace
}  // namespace treefold::test
