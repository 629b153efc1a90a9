#include <thread>

#include "custom/operator_tests.hpp"
#include "custom/segment_tests.hpp"
#include "custom/transform_tests.hpp"

namespace treefold::test {
namespace {

#ifdef __NVCC__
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
#endif

// If each thread launched on a stream of its own, they would all use one board at once.
TEST(UnderNvcc, ThreadsShareTheLegacyStream) {
  require_cuda();
  if (IsSkipped() || HasFatalFailure()) return;
  const auto gpu = on_cuda();
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (std::int64_t n = 3'000'000; threads.size() < 4; n += 1'000'001) {
    threads.emplace_back([=, expected = transform_reduce(on_cpu(), n, LeibnizTerm{}, sum)] {
      for (int round = 0; round < 100; ++round)
        ASSERT_EQ(transform_reduce(gpu, n, LeibnizTerm{}, sum), expected);
    });
  }
}

TEST(UnderNvcc, TheCpuTakesAPlainLambda) {
  EXPECT_EQ(reduce(on_cpu(), std::array{9, 4, 2}, [](int a, int b) { return a - b; }), 3);
}

}  // namespace
}  // namespace treefold::test
