// Real devices never differ, so the verdict of `treefold compare` is tested on results made to.
#include "comparison.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <string>
#include <vector>

namespace treefold::cli {
namespace {

class ComparisonTest : public testing::Test {
 protected:
  void add(std::string_view label, const std::vector<float>& values) {
    comparison.add(label, {to_device(on_cpu(), values)});
  }
  [[nodiscard]] bool reported(std::string_view text) const { return report.find(text) != report.npos; }

  std::string report;
  Comparison comparison{[this](std::string_view text) { report += text; }};
};

TEST_F(ComparisonTest, EqualBitsAgreeEvenIfNaN) {
  const std::vector<float> values = {1, std::numeric_limits<float>::quiet_NaN()};
  add("first", values);
  add("second", values);
  EXPECT_EQ(comparison.conclude(), Status::done);
  EXPECT_TRUE(reported("all 2 results have the same bits")) << report;
}

TEST_F(ComparisonTest, OneBitDiffersAndALaterMatchDoesNotHideIt) {
  add("first", {5, 6, 1});
  add("second", {5, 6, 1 + 0x1p-23F});
  add("third", {5, 6, 1});
  EXPECT_EQ(static_cast<int>(comparison.conclude()), 1);
  EXPECT_TRUE(reported("DIFFERS: element 2 is 1.0000001, not 1\nthird")) << report;
  EXPECT_TRUE(reported("differ from the first: 1 of 3")) << report;
}

TEST_F(ComparisonTest, TheSignOfZeroCounts) {
  add("first", {0.0F});
  add("second", {-0.0F});
  EXPECT_EQ(comparison.conclude(), Status::different);
}

TEST_F(ComparisonTest, AnAbsentDeviceIsNoDifference) {
  add("first", {1});
  comparison.add_absent("cuda", "no driver");
  EXPECT_EQ(comparison.conclude(), Status::done);
  EXPECT_TRUE(reported("absent: no driver")) << report;
}

}  // namespace
}  // namespace treefold::cli
