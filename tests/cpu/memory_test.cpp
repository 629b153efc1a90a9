#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "treefold/treefold.hpp"

namespace treefold::test {
namespace {

TEST(CpuMemory, BuffersStartOnACacheLine) {
  for (const int size : {1, 24, 1000, 5 << 20}) {
    AnyBuffer buffer(on_cpu(), DType::uint8, {size});
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer.data()) % 64, 0U) << size;
  }
}

TEST(CpuMemory, AFailedAllocationNamesItsSize) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the address sanitizer ends the process when an allocation fails";
#endif
  constexpr std::int64_t bytes = std::int64_t{1} << 62;
  try {
    const AnyBuffer buffer(on_cpu(), DType::uint8, {bytes});
    FAIL() << "no error";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::memory);
    EXPECT_NE(std::string(error.what()).find(std::to_string(bytes)), std::string::npos) << error.what();
  }
}

}  // namespace
}  // namespace treefold::test
