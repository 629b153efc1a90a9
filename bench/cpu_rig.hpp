// What the CPU's benchmarks share: timing, data, and a check of results.
#pragma once

#include <omp.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <functional>
#include <thread>
#include <vector>

#include "ragged_data.hpp"
#include "report.hpp"
#include "treefold/buffer.hpp"

namespace treefold::bench {

// Microseconds a call: the least of several batches, since noise only ever adds.
inline double time_of(std::int64_t elements, const std::function<void()>& call) {
  const std::int64_t batch = std::max<std::int64_t>((1 << 20) / elements, 1);
  constexpr int fewest_trials = 3;
  constexpr double enough_microseconds = 80'000;
  double least = 0;
  double spent = 0;
  for (int trial = 0; trial < fewest_trials || spent < enough_microseconds; ++trial) {
    const auto start = std::chrono::steady_clock::now();
    for (std::int64_t i = 0; i < batch; ++i) call();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    least = trial == 0 ? time.count() : std::min(least, time.count());
    spent += time.count();
  }
  return least / static_cast<double>(batch);
}

using NamedCalls = std::vector<std::pair<std::string, std::function<void()>>>;

// Times the calls in turn, several times round, so that a busy spell slows them all alike.
inline void race(Row& row, std::int64_t elements, const NamedCalls& calls) {
  constexpr int rounds = 3;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t k = 0; k < calls.size(); ++k) {
      // One library's idle workers spin for a while, and would slow the other's.
      if (row.threads > 1) std::this_thread::sleep_for(std::chrono::milliseconds(100));
      const double time = time_of(elements, calls[k].second);
      if (round == 0) row.times.emplace_back(calls[k].first, time);
      row.times[k].second = std::min(row.times[k].second, time);
    }
  }
}

// One, and all if there are more.
inline std::vector<int> thread_counts() {
  const int all = omp_get_max_threads();
  return all == 1 ? std::vector{1} : std::vector{1, all};
}

// From -1 to 1. Each thread touches its own share first, which puts that in the memory nearest to it.
template <class T>
Buffer<T> random_numbers(std::int64_t count) {
  Buffer<T> numbers(on_cpu(), {count});
  T* const data = numbers.data();
#pragma omp parallel for
  for (std::int64_t i = 0; i < count; ++i)
    data[i] = static_cast<T>(static_cast<std::int64_t>(random_bits(i + count))) * T{0x1p-63};
  return numbers;
}

// The order's definition, for checking results: the sum of `count` terms from `term(first)` on.
template <class Term>
auto tree_sum(const Term& term, std::int64_t first, std::int64_t count) -> decltype(term(first)) {
  if (count <= 1) return count == 1 ? term(first) : 0;
  const auto half = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(count - 1)));
  return tree_sum(term, first, half) + tree_sum(term, first + half, count - half);
}

void run_cpu_products(Report& report);
void run_cpu_segments(Report& report);

}  // namespace treefold::bench
