// The results must not depend on the state of the threads that compute them.
#include <gtest/gtest.h>
#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cfenv>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstring>
#include <ranges>
#include <span>
#include <stdexcept>
#include <thread>
#include <vector>

#include "cpu/shapes.hpp"
#include "support/order.hpp"
#include "support/random.hpp"
#include "treefold/cpu/run.hpp"
#include "treefold/treefold.hpp"

namespace treefold::test {
namespace {

using detail::cpu::Relay;
using detail::cpu::share_out;
using detail::cpu::WorkQueue;

constexpr int team = 4;

// A line long enough for a whole team, and its scan, worked out when the sample is made.
class Sample {
 public:
  explicit Sample(int exponent = 0) : values_(300'001) {
    Random random(3);
    for (float& value : values_) value = static_cast<float>(std::ldexp(random.signed_unit(), exponent));
    expected_ = values_;
    tree_scan(expected_.data(), std::ssize(expected_), std::plus{});
  }

  // Compares bytes, since a comparison of floats would itself flush subnormals.
  [[nodiscard]] bool is_reproduced(int threads = team) const {
    const CpuExecutor cpu = on_cpu({.threads = threads});
    std::vector<float> results(values_.size());
    scan(cpu, values_, results, sum);
    const float total = reduce(cpu, values_, sum);
    return std::ranges::equal(std::as_bytes(std::span(results)), std::as_bytes(std::span(expected_))) &&
           std::bit_cast<std::uint32_t>(total) == std::bit_cast<std::uint32_t>(expected_.back());
  }

 private:
  std::vector<float> values_;
  std::vector<float> expected_;
};

// OpenMP keeps its threads, so what this does to them lasts into the library's next call.
template <class Function>
void on_every_thread(const Function& function) {
#pragma omp parallel num_threads(team)
  function();
}

TEST(CpuThreads, RoundingModesAreIgnoredAndRestored) {
  const Sample sample;
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    on_every_thread([&] { std::fesetround(mode); });
    EXPECT_TRUE(sample.is_reproduced(1));
    EXPECT_TRUE(sample.is_reproduced());
    on_every_thread([&] {
      const volatile float tiny = mode == FE_UPWARD ? 1e-20F : -1e-20F;
      EXPECT_NE(1 + tiny, 1) << "the mode was not restored";
      std::fesetround(FE_TONEAREST);
    });
  }
}

#ifdef __x86_64__
TEST(CpuThreads, FlushToZeroIsIgnoredAndRestored) {
  constexpr unsigned flush_results_and_inputs = 0x8040;
  const Sample subnormals(-135);
  on_every_thread([] { _mm_setcsr(_mm_getcsr() | flush_results_and_inputs); });
  EXPECT_TRUE(subnormals.is_reproduced(1));
  EXPECT_TRUE(subnormals.is_reproduced());
  std::atomic<int> workers = 0;
  share_out(0, team, [&](WorkQueue& /*queue*/) {
    ++workers;
    EXPECT_EQ(_mm_getcsr() & flush_results_and_inputs, 0U);
  });
  EXPECT_EQ(workers, std::min(team, omp_get_thread_limit()));
  on_every_thread([] {
    EXPECT_NE(_mm_getcsr() & flush_results_and_inputs, 0U);
    _mm_setcsr(_mm_getcsr() & ~flush_results_and_inputs);
  });
}
#endif

TEST(CpuThreads, AForkedChildWorks) {
  const Sample sample;
  ASSERT_TRUE(sample.is_reproduced());
  const pid_t child = fork();
  ASSERT_NE(child, -1);
  if (child == 0) {
    alarm(60);  // turns a hang into a failure
    _exit(sample.is_reproduced() ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

TEST(CpuThreads, CallsMayComeFromAParallelRegion) {
  const Sample sample;
  const int levels = omp_get_max_active_levels();
  for (const int nesting : {1, 2}) {
    omp_set_max_active_levels(nesting);
    on_every_thread([&] { EXPECT_TRUE(sample.is_reproduced()); });
  }
  omp_set_max_active_levels(levels);
}

TEST(CpuThreads, CallsMayComeFromSeveralThreads) {
  const Sample sample;
  std::array<std::jthread, 3> callers;
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      for (int repeat = 0; repeat < 5; ++repeat) EXPECT_TRUE(sample.is_reproduced());
    });
  }
}

TEST(CpuThreads, ARelayStepsInOrderHoweverFewThreadsTurnUp) {
  const auto check_order = [] {
    constexpr std::int64_t items = 20'000;
    Relay relay(items);
    std::vector<std::int64_t> order;
    share_out(items, team, [&](WorkQueue& queue) {
      while (const auto item = queue.take())
        relay.arrive(*item, [&](std::int64_t due) { order.push_back(due); });
    });
    EXPECT_TRUE(std::ranges::equal(order, std::views::iota(0, int{items})));
  };
  check_order();
  on_every_thread(check_order);  // OpenMP gives a nested region one thread
}

// Ones, of which the first does not come until the last has been asked for, or ten seconds have passed.
struct StallingSource {
  std::int64_t last;
  std::atomic<bool>* reached_last;
  std::atomic<bool>* gave_up;

  std::uint64_t operator()(std::int64_t offset) const {
    if (offset == last) *reached_last = true;
    for (int waits = 0; offset == 0 && !*reached_last && !*gave_up; ++waits) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      if (waits == 10'000) *gave_up = true;
    }
    return 1;
  }
};

TEST(CpuThreads, AStalledThreadDoesNotStopAScan) {
  if (detail::cpu::usable_threads(team) < 2) GTEST_SKIP() << "OpenMP is limited to one thread";
  std::vector<std::uint64_t> results(300'001);
  std::atomic<bool> reached_last = false;
  std::atomic<bool> gave_up = false;
  const detail::Task<detail::Sum<std::uint64_t>, StallingSource, detail::Store<std::uint64_t>> task = {
      {}, {std::ssize(results) - 1, &reached_last, &gave_up}, {results.data()}, {0}};
  const auto lines = dense_lines({results.size()}, 0, detail::cpu::Algorithm::scan);
  detail::cpu::scan_lines(task, lines, detail::ScanKind::inclusive, team);
  EXPECT_FALSE(gave_up);
  EXPECT_TRUE(std::ranges::equal(results, std::views::iota(std::size_t{1}, results.size() + 1)));
}

TEST(CpuThreads, AnExceptionEndsTheWorkAndReachesTheCaller) {
  const auto fail_at_item_five = [](WorkQueue& queue) {
    while (const auto item = queue.take()) {
      if (*item == 5) throw std::domain_error("item 5");
    }
  };
  constexpr std::int64_t endless = std::int64_t{1} << 60;
  EXPECT_THROW(share_out(endless, 1, fail_at_item_five), std::domain_error);
  EXPECT_THROW(share_out(endless, team, fail_at_item_five), std::domain_error);
  EXPECT_TRUE(Sample().is_reproduced());
}

TEST(CpuThreads, AnAbsurdCountIsCapped) {
  EXPECT_LE(detail::cpu::usable_threads(INT_MAX), std::max(omp_get_num_procs(), 64));
  EXPECT_TRUE(Sample().is_reproduced(INT_MAX));
}

TEST(CpuThreads, ANegativeCountIsRefused) {
  try {
    on_cpu({.threads = -3});
    FAIL() << "no error";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::value);
    EXPECT_NE(std::strstr(error.what(), "threads is -3"), nullptr) << error.what();
  }
}

}  // namespace
}  // namespace treefold::test
