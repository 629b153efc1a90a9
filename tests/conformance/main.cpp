// GoogleTest's main, but a run in which every test was skipped says so in its exit status.
#include <gtest/gtest.h>

int main(int argc, char** argv) {
  constexpr int all_skipped = 77;
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  const bool only_skips = tests.skipped_test_count() > 0 && tests.successful_test_count() == 0;
  return status == 0 && only_skips ? all_skipped : status;
}
