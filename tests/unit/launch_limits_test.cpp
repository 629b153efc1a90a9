// What a failed launch is blamed on.
#include "treefold/cuda/launch_limits.hpp"

#include <gtest/gtest.h>

namespace treefold::test {
namespace {

using detail::gpu::resource_fault;
using detail::gpu::shape_fault;

detail::gpu::KernelLimits hopper(int registers, int most_threads) {
  return {registers, most_threads, 1024, 48'128, 65'536, 232'448};
}

TEST(LaunchLimits, ShapesThatNoGpuTakes) {
  EXPECT_EQ(shape_fault({{INT32_MAX, 65535, 65535}, {4, 4, 64}, 0}), "");
  EXPECT_EQ(shape_fault({0, 32, 0}), "grid.x is 0, but must be from 1 to 2147483647");
  EXPECT_EQ(shape_fault({(1LL << 32) + 1, 32, 0}), "grid.x is 4294967297, but must be from 1 to 2147483647");
  EXPECT_EQ(shape_fault({{1, 65536}, 32, 0}), "grid.y is 65536, but must be from 1 to 65535");
  EXPECT_EQ(shape_fault({1, {1, 1, 65}, 0}), "block.z is 65, but must be from 1 to 64");
  EXPECT_EQ(shape_fault({1, {64, 32}, 0}), "a block of 2048 threads is over the limit of 1024");
  EXPECT_EQ(shape_fault({1, 32, -4}), "shared_bytes is -4, which no GPU has");
}

TEST(LaunchLimits, Registers) {
  EXPECT_EQ(resource_fault({1, 512, 0}, hopper(112, 512)), "");
  EXPECT_EQ(
      resource_fault({1, {32, 32}, 0}, hopper(112, 512)),
      "1024 threads x 112 registers, over the limit of 65536 for a block; use at most 512 threads, or give "
      "the kernel __launch_bounds__(1024)");
  EXPECT_TRUE(resource_fault({1, 1000, 0}, hopper(65, 896))
                  .starts_with("1000 threads x 65 registers, rounded up to 73728, over"));
  EXPECT_EQ(resource_fault({1, 512, 0}, hopper(32, 256)),
            "the kernel's __launch_bounds__ allow at most 256 threads");
}

TEST(LaunchLimits, SharedMemory) {
  EXPECT_EQ(resource_fault({1, 32, 48'128}, hopper(32, 1024)), "");
  EXPECT_NE(resource_fault({1, 32, 48'129}, hopper(32, 1024)).find("kernel's limit of 48128; raise that"),
            std::string::npos);
  EXPECT_EQ(resource_fault({1, 32, 232'000}, hopper(32, 1024)),
            "232000 bytes of dynamic shared memory and 1024 of static, over this GPU's limit of 232448 for a "
            "block");
}

}  // namespace
}  // namespace treefold::test
