// The elements of a .npy file, fetched box by box.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>

#include "formats/files.hpp"
#include "streaming/problem.hpp"

namespace treefold::cli {

class StoredArray {
 public:
  // The input has been read up to its first element. With `hold`, it is read to the end at once.
  StoredArray(const Source& source, Input& input, const NpyHeader& header, const Problem& problem, bool hold);

  // A pipe's boxes must each be one run, and follow each other. Others can be read by several threads at
  // once.
  [[nodiscard]] bool is_pipe() const { return !held_ && !data_start_; }

  // Leaves the box dense, in the array's layout and this machine's byte order.
  void read(const Box& box, char* destination, const std::stop_token& stop) const;

 private:
  void read_runs(const Box& box, char* destination, const std::stop_token& stop) const;
  void read_bytes(std::int64_t offset, std::span<char> destination, const std::stop_token& stop) const;

  const Source& source_;
  Input& input_;
  const NpyHeader& header_;
  const Problem& problem_;
  std::optional<std::uint64_t> data_start_;
  std::optional<Array> held_;
};

}  // namespace treefold::cli
