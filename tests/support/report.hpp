// Failures that say enough to debug from a log alone, and only a few of them for each test.
#pragma once

#include <string>

#include "support/array.hpp"

namespace treefold::test {

// Fails the running test, unless it has already failed several times: then it only counts. Thread-safe.
void report_failure(const std::string& subject, const std::string& problem);

// The number of failures that were only counted since the last call.
int take_unreported_failures();

// Empty if the bytes are the same. Otherwise how many elements differ, where, and the first one's bits.
std::string describe_difference(const Array& actual, const Array& expected);

void expect_same_bits(const std::string& subject, const Array& actual, const Array& expected);

}  // namespace treefold::test
