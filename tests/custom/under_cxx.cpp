#include "custom/operator_tests.hpp"
#include "custom/segment_tests.hpp"
#include "custom/transform_tests.hpp"

namespace treefold::test {
namespace {

int subtract(int a, int b) { return a - b; }

TEST(WithoutNvcc, TheCpuTakesAFunctionPointer) {
  EXPECT_EQ(reduce(on_cpu(), std::array{9, 4, 2}, subtract), 3);
}

TEST(WithoutNvcc, ElementsConvertToTheResultsType) {
  EXPECT_EQ(reduce<double>(on_cpu(), std::array{0x1p24F, 1.0F}, std::plus<>{}), 0x1p24 + 1);
}

TEST(WithoutNvcc, AUsersExceptionReachesTheCaller) {
  const auto refuse = [](std::int64_t i) { return i == 500'000 ? throw std::domain_error("no") : i; };
  EXPECT_THROW(transform_reduce(on_cpu({.threads = 3}), 1'000'000, refuse, sum), std::domain_error);
}

TEST(WithoutNvcc, AGpuChosenAtRunTimeIsRefused) {
  require_cuda();
  if (IsSkipped() || HasFatalFailure()) return;
  expect_error(ErrorKind::device, {"cuda:0", "nvcc"},
               [] { transform_reduce(on_device("cuda"), 10, LeibnizTerm{}, sum); });
}

}  // namespace
}  // namespace treefold::test
