// Owning buffers, on the CPU. The conformance suite moves all its data through them on every back end.
#include "treefold/buffer.hpp"

#include <gtest/gtest.h>

#include <utility>

#include "support/expect_error.hpp"

namespace treefold::test {
namespace {

static_assert(!std::is_copy_constructible_v<AnyBuffer> && std::is_move_constructible_v<AnyBuffer>);

TEST(Buffer, HoldsACopyInRowMajorOrder) {
  std::vector<int> values = {1, 2, 3, 4, 5, 6};
  const Buffer<int> buffer = to_device(on_cpu(), values, {2, 3});
  const std::vector<int> original = std::exchange(values, {});
  EXPECT_EQ(buffer.to_vector(), original);
  EXPECT_EQ(buffer.dtype(), DType::int32);
  EXPECT_EQ(buffer.size_bytes(), 24U);
  EXPECT_EQ(buffer.view().space, Space::host);
  EXPECT_EQ(buffer.view().handle, buffer.data());
  EXPECT_EQ(buffer.view().strides, (Dims{3, 1}));
}

TEST(Buffer, OfBoolsComesBackAsAVector) {
  EXPECT_EQ(to_device(on_cpu(), std::array{true, false, true}).to_vector(), (std::vector{true, false, true}));
}

TEST(Buffer, MayBeEmptyOrHaveNoDimensions) {
  EXPECT_TRUE(Buffer<float>(on_cpu(), {0, 3}).to_vector().empty());
  EXPECT_EQ(AnyBuffer(on_cpu(), DType::complex128, {}).size_bytes(), 16U);
}

TEST(Buffer, MovesWithoutCopying) {
  Buffer<double> source = to_device(on_cpu(), std::vector{1.5, 2.5});
  const double* memory = source.data();
  Buffer<double> target(on_cpu(), {7});
  target = std::move(source);
  EXPECT_EQ(target.data(), memory);
  EXPECT_EQ(target.to_vector(), (std::vector{1.5, 2.5}));
}

TEST(Buffer, RefusesCopiesOfTheWrongSize) {
  Buffer<float> buffer(on_cpu(), {4});
  std::vector<float> values(5);
  expect_error(ErrorKind::shape, {"copy_from_host", "20", "16"},
               [&] { buffer.copy_from_host(values.data(), 20); });
  expect_error(ErrorKind::shape, {"copy_to_host", "12", "16"},
               [&] { buffer.copy_to_host(values.data(), 12); });
  expect_error(ErrorKind::shape, {"(2, 2)", "has 5"}, [&] { to_device(on_cpu(), values, {2, 2}); });
}

}  // namespace
}  // namespace treefold::test
