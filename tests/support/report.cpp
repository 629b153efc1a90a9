#include "support/report.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <mutex>
#include <sstream>
#include <utility>

namespace treefold::test {
namespace {

constexpr int most_failures_shown = 4;

std::mutex failures_mutex;
int unreported_failures = 0;

std::string indices_of(std::int64_t index, const Dims& shape) {
  Dims indices = shape;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    indices[axis] = index % shape[axis];
    index /= shape[axis];
  }
  return to_string(indices);
}

}  // namespace

void report_failure(const std::string& subject, const std::string& problem) {
  const std::scoped_lock lock(failures_mutex);
  const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
  if (test != nullptr && test->result()->total_part_count() >= most_failures_shown) {
    ++unreported_failures;
  } else {
    ADD_FAILURE_AT("case", -1) << subject << "\n  " << problem;
  }
}

int take_unreported_failures() {
  const std::scoped_lock lock(failures_mutex);
  return std::exchange(unreported_failures, 0);
}

std::string describe_difference(const Array& actual, const Array& expected) {
  std::ostringstream text;
  if (actual.type != expected.type || actual.size() != expected.size()) {
    text << "got " << name(actual.type) << ' ' << to_string(actual.shape) << ", expected "
         << name(expected.type) << ' ' << to_string(expected.shape);
    return text.str();
  }
  if (actual.size() == 0 || std::memcmp(actual.bytes.data(), expected.bytes.data(), actual.bytes.size()) == 0)
    return {};

  const std::size_t width = size_of(actual.type);
  const std::int64_t size = actual.size();
  std::int64_t wrong = 0;
  std::int64_t first = 0;
  std::int64_t last = 0;
  for (std::int64_t i = 0; i < size; ++i) {
    if (std::memcmp(&actual.bytes[i * width], &expected.bytes[i * width], width) == 0) continue;
    if (wrong++ == 0) first = i;
    last = i;
  }
  text << wrong << " of " << size << " wrong, from " << indices_of(first, actual.shape) << " to "
       << indices_of(last, actual.shape) << "; the first is " << actual.hex(first) << ", expected "
       << expected.hex(first);
  return text.str();
}

void expect_same_bits(const std::string& subject, const Array& actual, const Array& expected) {
  const std::string difference = describe_difference(actual, expected);
  if (!difference.empty()) report_failure(subject, difference);
}

}  // namespace treefold::test
