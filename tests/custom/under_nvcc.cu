#include "custom/operator_tests.hpp"
#include "custom/transform_tests.hpp"

namespace treefold::test {
namespace {

// nvcc takes no device lambda in a private member function, such as a test's body.
void use_device_lambdas() {
  const auto gpu = on_cuda();
  const int scale = 3;
  const auto scaled = [=] __device__(std::int64_t i) -> int { return scale * static_cast<int>(i); };
  EXPECT_EQ(transform_reduce(gpu, 3, scaled, [=] __device__(int a, int b) { return scale * a - b; }), -15);
}

TEST(UnderNvcc, DeviceLambdas) {
  require_cuda();
  if (!IsSkipped() && !HasFatalFailure()) use_device_lambdas();
}

TEST(UnderNvcc, TheCpuTakesAPlainLambda) {
  EXPECT_EQ(reduce(on_cpu(), std::array{9, 4, 2}, [](int a, int b) { return a - b; }), 3);
}

}  // namespace
}  // namespace treefold::test
