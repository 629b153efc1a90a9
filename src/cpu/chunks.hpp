// A range of indices cut into a chunk for each thread, for passes that must agree on where the cuts are.
#pragma once

#include <algorithm>
#include <cstdint>

#include "treefold/cpu/parallel.hpp"
#include "treefold/cpu/tuning.hpp"

namespace treefold::detail::cpu {

class Chunks {
 public:
  Chunks(std::int64_t length, int threads, const Tuning& tuning = {})
      : length_(length),
        count_(static_cast<int>(
            std::clamp<std::int64_t>(length / tuning.elements_per_thread, 1, usable_threads(threads)))) {}

  [[nodiscard]] int count() const { return count_; }

  // Calls `work(chunk, begin, end)` for each, from several threads.
  template <class Function>
  void for_each(const Function& work) const {
    share_out(count_, count_, [&](WorkQueue& queue) {
      while (const auto chunk = queue.take())
        work(static_cast<int>(*chunk), start(*chunk), start(*chunk + 1));
    });
  }

 private:
  [[nodiscard]] std::int64_t start(std::int64_t chunk) const {
    return length_ / count_ * chunk + std::min(length_ % count_, chunk);
  }

  std::int64_t length_;
  int count_;
};

}  // namespace treefold::detail::cpu
