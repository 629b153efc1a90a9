#include "support/backends.hpp"

#include <cstdlib>

#include "support/report.hpp"

#if TREEFOLD_TEST_OPENCL
#include "opencl/dispatch.hpp"
#endif

namespace treefold::test {
namespace {

void require(const char* device, const char* variable) {
  try {
    on_device(device);
  } catch (const Error& error) {
    if (std::getenv(variable) != nullptr)  // NOLINT(concurrency-mt-unsafe): nothing sets it
      FAIL() << variable << " is set, but " << error.what();
    GTEST_SKIP() << error.what();
  }
}

Executor opencl_as_a_gpu([[maybe_unused]] int limit) {
#if TREEFOLD_TEST_OPENCL
  using namespace detail::opencl;
  Setting setting = setting_of(on_opencl());
  DeviceFacts gpu = setting.queue->facts();
  gpu.is_cpu = false;
  gpu.has_fast_local_memory = true;
  gpu.compute_units = 4;
  setting.tuning = tuning_for(gpu, limit);
  // Each program of a large call's own takes a while to compile, so one limit covers those.
  setting.tuning.specialise_from = 1 << (limit == 256 ? 20 : 24);
  // What otherwise takes 2^31 indices.
  if (limit == 7) setting.tuning.suspect_bits = 5;
  if (limit == 64) setting.tuning.local_bytes = 3000;
  return executor_with(setting);
#else
  return on_opencl();
#endif
}

}  // namespace

std::vector<Target> every_target() {
  // Seven threads divide no power of two, and are more than many machines have cores.
  std::vector<Target> targets = {
      {"cpu_1_thread", Space::host, {.threads = 1}},
      {"cpu_7_threads", Space::host, {.threads = 7}},
      {"cpu_baseline", Space::host, {.threads = 2, .instruction_set = InstructionSet::baseline}},
      {"cpu_avx2", Space::host, {.threads = 2, .instruction_set = InstructionSet::avx2}},
      {"cuda", Space::cuda},
      {"opencl", Space::opencl}};
  for (const int limit : {1, 7, 64, 256})
    targets.push_back({"opencl_limit_" + std::to_string(limit), Space::opencl, {}, limit});
  return targets;
}

void require_cuda() { require("cuda", "TREEFOLD_REQUIRE_CUDA"); }
void require_opencl() { require("opencl", "TREEFOLD_REQUIRE_OPENCL"); }

Executor executor_for(const Target& target) {
  if (target.space == Space::host) return on_cpu(target.cpu);
  if (target.space == Space::cuda) return on_cuda();
  return target.work_group_limit == 0 ? on_opencl() : opencl_as_a_gpu(target.work_group_limit);
}

void BackendTest::SetUp() {
  try {
    on_cpu(GetParam().cpu);
  } catch (const Error& lacks_instructions) {
    GTEST_SKIP() << lacks_instructions.what();
  }
  if (GetParam().space == Space::cuda) require_cuda();
  if (GetParam().space == Space::opencl) require_opencl();
  if (IsSkipped() || HasFatalFailure()) return;
  executor_ = executor_for(GetParam());
  anchor_.emplace(executor_, uint8, Dims{1});
}

void BackendTest::TearDown() {
  if (const int more = take_unreported_failures(); more > 0)
    ADD_FAILURE_AT("case", -1) << "and " << more << " more failures in this test";
}

}  // namespace treefold::test
