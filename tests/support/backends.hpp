// The fixture that runs a test once on each back end, with the back end's name at the end of the test's.
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "support/check.hpp"
#include "treefold/buffer.hpp"
#include "treefold/executor.hpp"

namespace treefold::test {

struct Target {
  std::string name;
  Space space;
  CpuOptions cpu = {};
  // On OpenCL, 0 is the executor that a user gets. Any other plans as for a GPU with this limit, whatever the
  // device.
  int work_group_limit = 0;

  friend std::ostream& operator<<(std::ostream& stream, const Target& target) {
    return stream << target.name;
  }
};

std::vector<Target> every_target();

// For a fixture's SetUp. Where CUDA is absent it skips the test, saying why, or fails it if the environment
// variable TREEFOLD_REQUIRE_CUDA is set.
void require_cuda();

// The same for OpenCL, and TREEFOLD_REQUIRE_OPENCL.
void require_opencl();

Executor executor_for(const Target& target);

class BackendTest : public testing::TestWithParam<Target> {
 protected:
  void SetUp() override;
  void TearDown() override;

  [[nodiscard]] const Executor& executor() const { return executor_; }

  void check(const Case& call) const { test::check(executor_, call); }
  void check(const Case& call, const Array& input) const { test::check(executor_, call, input); }
  void check(const Case& call, const Array& input, const Array& expected) const {
    test::check(executor_, call, input, expected);
  }
  [[nodiscard]] Array run(const Case& call, const Array& input) const {
    return test::run(executor_, call, input);
  }

 private:
  Executor executor_ = on_cpu();
  // Stops a GPU driver from unmapping and mapping its block of small allocations for every case.
  std::optional<AnyBuffer> anchor_;
};

}  // namespace treefold::test

// Runs the TEST_Ps of `Suite`, a BackendTest, on every target.
#define TREEFOLD_ON_EVERY_BACKEND(Suite)                                               \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(treefold::test::every_target()), \
                           testing::PrintToStringParamName())
