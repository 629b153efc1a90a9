#include "support/backends.hpp"

#include <cstdlib>

#include "support/report.hpp"

namespace treefold::test {

std::vector<Target> every_target() {
  // Seven threads divide no power of two, and are more than many machines have cores.
  return {{"cpu_1_thread", CpuOptions{.threads = 1}},
          {"cpu_7_threads", CpuOptions{.threads = 7}},
          {"cpu_baseline", CpuOptions{.threads = 2, .instruction_set = InstructionSet::baseline}},
          {"cuda", std::nullopt}};
}

void require_cuda() {
  try {
    on_cuda();
  } catch (const Error& error) {
    if (std::getenv("TREEFOLD_REQUIRE_CUDA") != nullptr)  // NOLINT(concurrency-mt-unsafe): nothing sets it
      FAIL() << "TREEFOLD_REQUIRE_CUDA is set, but " << error.what();
    GTEST_SKIP() << error.what();
  }
}

void BackendTest::SetUp() {
  if (const auto& cpu = GetParam().cpu) {
    executor_ = on_cpu(*cpu);
    return;
  }
  require_cuda();
  if (IsSkipped() || HasFatalFailure()) return;
  executor_ = on_cuda();
  anchor_.emplace(executor_, uint8, Dims{1});
}

void BackendTest::TearDown() {
  if (const int more = take_unreported_failures(); more > 0)
    ADD_FAILURE_AT("case", -1) << "and " << more << " more failures in this test";
}

}  // namespace treefold::test
