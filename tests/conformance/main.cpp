// GoogleTest's main, but a run in which every test was skipped says so in its exit status.
#include <gtest/gtest.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace {

// Each case makes and drops several arrays. Mapping fresh pages for them would double the running time.
void reuse_freed_memory() {
#ifdef __GLIBC__
  if (mallopt(M_MMAP_THRESHOLD, 200 << 20) == 1) mallopt(M_TRIM_THRESHOLD, 1 << 30);
#endif
}

}  // namespace

int main(int argc, char** argv) {
  constexpr int all_skipped = 77;
  reuse_freed_memory();
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  const bool only_skips = tests.skipped_test_count() > 0 && tests.successful_test_count() == 0;
  return status == 0 && only_skips ? all_skipped : status;
}
