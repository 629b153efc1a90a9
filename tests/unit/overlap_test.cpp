// The overlap test against brute force. It may refuse what it cannot prove, but never accepts a real overlap.
#include "checks/overlap.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <vector>

#include "support/layout.hpp"
#include "support/types.hpp"

namespace treefold::test {
namespace {

using detail::InPlace;

constexpr std::int64_t arena_bytes = 4096;
using ByteSet = std::bitset<arena_bytes>;

bool accepted(const AnyView& in, const AnyView& out, InPlace in_place) {
  try {
    detail::check_overlap("call", detail::argument_of("call", "in", in),
                          detail::argument_of("call", "out", out), in_place);
    return true;
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::overlap);
    return false;
  }
}

std::vector<std::int64_t> addresses(const AnyView& view) {
  std::vector<std::int64_t> found;
  const auto width = static_cast<std::int64_t>(size_of(view.dtype));
  for_each_offset(view.shape, view.strides,
                  [&](std::int64_t offset) { found.push_back(view.byte_offset + offset * width); });
  return found;
}

ByteSet bytes_of(const AnyView& view) {
  ByteSet bytes;
  for (const std::int64_t address : addresses(view)) {
    for (std::size_t byte = 0; byte < size_of(view.dtype); ++byte) bytes.set(address + byte);
  }
  return bytes;
}

std::string describe(const AnyView& view) {
  return std::string(name(view.dtype)) + " at " + std::to_string(view.byte_offset) + ", shape " +
         to_string(view.shape) + ", strides " + to_string(view.strides);
}

class Overlap : public testing::Test {
 protected:
  AnyView at(std::int64_t byte, DType type, const Dims& shape, const Dims& strides) {
    return {Space::host, arena_.data(), arena_bytes / 2 + byte, type, shape, strides};
  }

  // Strides are often shared with `like`, as those of two parts of one array are.
  AnyView random_view(Random& random, const Dims& shape, const AnyView* like) {
    const bool same_type = like != nullptr && random.chance(0.6);
    const DType type = same_type ? like->dtype : random.pick(std::array{uint8, int16, float32, complex64});
    Dims strides;
    for (int axis = 0; axis < shape.size(); ++axis)
      strides.push_back(same_type && random.chance(0.8) ? like->strides[axis] : random.between(-16, 16));
    const std::int64_t parts = random.chance(0.3) ? 0 : random.between(-12, 12);
    return at(parts * static_cast<std::int64_t>(size_of(part_of(type))), type, shape, strides);
  }

 private:
  std::vector<std::byte> arena_ = std::vector<std::byte>(arena_bytes);
};

TEST_F(Overlap, NeverAcceptsARealOverlap) {
  Random random(1);
  int interleaved = 0;
  int in_place = 0;
  for (int repeat = 0; repeat < 60'000; ++repeat) {
    const InPlace mode = repeat % 2 == 0 ? InPlace::allowed : InPlace::refused;
    Dims in_shape;
    Dims out_shape;
    for (int axis = 0; axis <= repeat % 3; ++axis) {
      in_shape.push_back(random.between(1, 4));
      out_shape.push_back(mode == InPlace::allowed ? in_shape.back() : random.between(1, 4));
    }
    const AnyView in = random_view(random, in_shape, nullptr);
    const AnyView out = random_view(random, out_shape, &in);
    if (!accepted(in, out, mode)) continue;

    const ByteSet read = bytes_of(in);
    const ByteSet written = bytes_of(out);
    ASSERT_EQ(written.count(), element_count(out.shape) * size_of(out.dtype)) << describe(out);
    const bool same = addresses(in) == addresses(out) && size_of(in.dtype) == size_of(out.dtype);
    ASSERT_TRUE((read & written).none() || (same && mode == InPlace::allowed))
        << describe(in) << " and " << describe(out);
    in_place += same ? 1 : 0;
    interleaved +=
        !same && addresses(in).front() < out.byte_offset && out.byte_offset < addresses(in).back() ? 1 : 0;
  }
  // Otherwise refusing everything difficult would pass.
  EXPECT_GT(in_place, 500);
  EXPECT_GT(interleaved, 500);
}

TEST_F(Overlap, AcceptsTheUsualInterleavings) {
  const auto apart = [](const AnyView& in, const AnyView& out) {
    return accepted(in, out, InPlace::refused);
  };
  EXPECT_TRUE(apart(at(0, float32, {10}, {1}), at(40, float32, {10}, {1}))) << "neighbours";
  EXPECT_TRUE(apart(at(0, float32, {9}, {5}), at(12, float32, {9}, {5}))) << "two columns";
  EXPECT_TRUE(apart(at(0, float32, {9, 4}, {8, 1}), at(16, float32, {9, 4}, {8, 1})))
      << "left and right halves";
  EXPECT_TRUE(apart(at(0, float32, {3, 4}, {8, 2}), at(4, float32, {3, 4}, {8, 2})))
      << "real and imaginary parts";
  EXPECT_TRUE(apart(at(0, uint8, {9}, {8}), at(4, float32, {9}, {2}))) << "two fields of a struct";
  EXPECT_TRUE(apart(at(0, float32, {0, 4}, {4, 1}), at(0, float32, {4}, {1}))) << "an empty input";
}

}  // namespace
}  // namespace treefold::test
