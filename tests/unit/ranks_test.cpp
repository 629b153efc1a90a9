// The messages between ranks, counted, with a thread for each rank. tests/mpi has the real thing.
#include "treefold/ranks.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "support/cuts.hpp"
#include "treefold/treefold.hpp"

namespace treefold::test {
namespace {

namespace ranks = detail::ranks;
using Bytes = std::vector<std::byte>;

// A message arrives one round after the latest that its sender had seen, so the last round is the longest
// chain.
class ThreadChannel final : public ranks::Channel {
 public:
  int round = 0;
  std::size_t longest_message = 0;

  ThreadChannel(std::deque<ThreadChannel>& all, int rank) : all_(all), rank_(rank) {}
  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return static_cast<int>(all_.size()); }

  Bytes exchange(std::span<const std::byte> message, int to, int from) override {
    if (to != ranks::nobody) {
      longest_message = std::max(longest_message, message.size());
      all_[to].deliver(rank_, {{message.begin(), message.end()}, round + 1});
    }
    if (from == ranks::nobody) return {};
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return !inbox_[from].empty(); });
    auto [bytes, sent_in] = std::move(inbox_[from].front());
    inbox_[from].pop_front();
    round = std::max(round, sent_in);
    return bytes;
  }

 private:
  void deliver(int from, std::pair<Bytes, int> message) {
    const std::scoped_lock lock(mutex_);
    inbox_[from].push_back(std::move(message));
    arrived_.notify_one();
  }

  std::deque<ThreadChannel>& all_;
  int rank_;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::map<int, std::deque<std::pair<Bytes, int>>> inbox_;
};

void on_ranks(int size, const std::function<void(ThreadChannel&)>& work) {
  std::deque<ThreadChannel> channels;
  for (int rank = 0; rank < size; ++rank) channels.emplace_back(channels, rank);
  std::vector<std::jthread> threads;
  threads.reserve(channels.size());
  for (ThreadChannel& channel : channels) threads.emplace_back(work, std::ref(channel));
}

void check_scan_and_sum(int size) {
  constexpr int length = 100'003;
  Random random(size);
  std::vector<double> values(length);
  for (double& value : values) value = random.signed_unit();
  const auto cpu = on_cpu({.threads = 1});
  const auto cuts = random_cuts(random, length, size);
  const bool reverse = size % 3 == 0;
  std::vector<double> expected(length);
  std::vector<double> scanned(length);
  scan(cpu, values, expected, sum, {.reverse = reverse});
  const double expected_total = reduce(cpu, values, sum);
  on_ranks(size, [&](ThreadChannel& channel) {
    const auto [first, count] = cuts[channel.rank()];
    double total = 0;
    ranks::allreduce(channel, cpu, view(values.data() + first, {count}), view(&total, {}), sum, {});
    EXPECT_EQ(total, expected_total) << size << " ranks";
    EXPECT_LE(channel.round, 3 * (std::bit_width(static_cast<unsigned>(size)) + 1)) << size << " ranks";
    EXPECT_LE(channel.longest_message, 200 + 2 * sizeof(double) * std::bit_width(unsigned{length}));
    ranks::scan(channel, cpu, view(values.data() + first, {count}), view(scanned.data() + first, {count}),
                sum, {.reverse = reverse});
  });
  EXPECT_EQ(scanned, expected) << size << " ranks";
}

TEST(Ranks, AnyNumberTakesFewRoundsAndSmallMessages) {
  for (int size = 1; size <= 34; ++size) check_scan_and_sum(size);
  for (const int size : {255, 256, 1000}) check_scan_and_sum(size);
}

TEST(Ranks, AFailureOnAnyReachesAll) {
  for (int size = 1; size <= 11; ++size) {
    for (int failing = 0; failing < size; ++failing) {
      on_ranks(size, [&](ThreadChannel& channel) {
        std::string message;
        try {
          ranks::together(channel, [&] {
            if (channel.rank() == failing || channel.rank() == size - 1) throw std::runtime_error("no disk");
          });
        } catch (const Error& error) {
          message = error.what();
        }
        EXPECT_EQ(message, "rank " + std::to_string(failing) + ": no disk");
      });
    }
  }
}

}  // namespace
}  // namespace treefold::test
