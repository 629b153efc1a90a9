// Runs a test on each back end that this file's compiler can serve.
#pragma once

#include "support/backends.hpp"
#include "support/data.hpp"
#include "support/expect_error.hpp"
#include "support/hash_cases.hpp"
#include "support/order.hpp"
#include "support/random_case.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"
#include "support/user_types.hpp"
#include "treefold/treefold.hpp"

namespace treefold::test {

class Custom : public BackendTest {
 protected:
  void SetUp() override {
    if (GetParam().space == Space::opencl) GTEST_SKIP() << "tests/opencl has the operators in OpenCL C";
#ifndef __CUDACC__
    if (GetParam().space == Space::cuda) GTEST_SKIP() << "this file was not compiled with nvcc";
#endif
    BackendTest::SetUp();
  }
};
TREEFOLD_ON_EVERY_BACKEND(Custom);

template <class T>
View<T> typed(const AnyView& array) {
  return view(first_element<T>(array), array.shape, array.strides);
}

template <class T>
CustomReduceOptions<T> reduce_options(const Case& call, const std::optional<T>& initial = {}) {
  return {.axes = call.axes ? AxisSet(*call.axes) : AxisSet(), .initial = initial};
}

template <class T>
CustomScanOptions<T> scan_options(const Case& call, const std::optional<T>& initial = {}) {
  return {.axis = call.axes ? std::optional((*call.axes)[0]) : std::nullopt,
          .exclusive = call.form == exclusive,
          .reverse = call.reverse,
          .initial = initial};
}

}  // namespace treefold::test
