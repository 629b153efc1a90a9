// A list of 64-bit words that grows without moving, and gives its memory back as it is read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace treefold::cli {

class Words {
 public:
  void push(std::uint64_t word) {
    if (next_ == end_) [[unlikely]]
      grow();
    *next_++ = word;
  }

  // What can be written in place with no growth, and where that writing stopped.
  [[nodiscard]] std::span<std::uint64_t> room() { return {next_, end_}; }
  void fill_to(std::uint64_t* next) { next_ = next; }

  [[nodiscard]] std::size_t size() const { return blocks_.size() * block_words - (end_ - next_); }
  [[nodiscard]] std::size_t block_count() const { return blocks_.size(); }
  [[nodiscard]] std::span<std::uint64_t> block(std::size_t index) {
    std::uint64_t* start = blocks_[index].get();
    return {start, index + 1 == blocks_.size() ? next_ : start + block_words};
  }
  // The block must not be used again.
  void release(std::size_t index) { blocks_[index].reset(); }

 private:
  // 8 MiB: room for huge pages at any alignment, yet little beside a large table.
  static constexpr std::size_t block_words = 1 << 20;

  struct Unmap {
    void operator()(std::uint64_t* block) const noexcept;
  };

  void grow();

  std::vector<std::unique_ptr<std::uint64_t, Unmap>> blocks_;
  std::uint64_t* next_ = nullptr;
  std::uint64_t* end_ = nullptr;
};

}  // namespace treefold::cli
