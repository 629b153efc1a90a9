#include "streaming/stored_array.hpp"

#include <cstring>
#include <vector>

#include "formats/npy.hpp"
#include "streaming/tuning.hpp"

namespace treefold::cli {

StoredArray::StoredArray(const Source& source, Input& input, const NpyHeader& header, const Problem& problem,
                         bool hold)
    : source_(source), input_(input), header_(header), problem_(problem) {
  source.reading([&] {
    if (input.remaining()) {
      data_start_ = input.position();
    } else {
      input.widen_pipe();
    }
    if (hold) held_ = read_npy_elements(input, header);
  });
}

void StoredArray::read(const Box& box, char* destination, const std::stop_token& stop) const {
  source_.reading([&] { read_runs(box, destination, stop); });
  if (!held_) to_native_byte_order(header_, {destination, size_in_bytes(header_.type, box.extents)});
}

// Runs that lie close together are read in one call, gaps and all, and then picked out.
void StoredArray::read_runs(const Box& box, char* destination, const std::stop_token& stop) const {
  const auto width = static_cast<std::int64_t>(size_of(header_.type));
  Runs runs(box, problem_.shape, problem_.layout);
  Runs ahead = runs;
  const std::int64_t run_bytes = runs.length() * width;
  std::vector<char> sieve;
  while (!runs.done()) {
    const std::int64_t start = runs.start() * width;
    std::int64_t end = start;
    std::int64_t count = 0;
    do {
      end = ahead.start() * width + run_bytes;
      ++count;
      ahead.advance();
    } while (!ahead.done() && ahead.start() * width - end <= tuning::longest_gap_read &&
             ahead.start() * width + run_bytes - start <= tuning::sieve_bytes);
    if (count > 1) sieve.resize(tuning::sieve_bytes);
    read_bytes(start, {count > 1 ? sieve.data() : destination, static_cast<std::size_t>(end - start)}, stop);
    for (std::int64_t run = 0; run < count; ++run, runs.advance(), destination += run_bytes) {
      if (count > 1)
        std::memcpy(destination, sieve.data() + (runs.start() * width - start),
                    static_cast<std::size_t>(run_bytes));
    }
  }
}

void StoredArray::read_bytes(std::int64_t offset, std::span<char> destination,
                             const std::stop_token& stop) const {
  const auto start = static_cast<std::uint64_t>(offset);
  if (held_) {
    bytes_of(held_->storage).copy(destination.data(), destination.size(), start);
    return;
  }
  const std::size_t found = data_start_
                                ? input_.read_at(*data_start_ + start, destination.data(), destination.size())
                                : input_.read(destination.data(), destination.size(), stop);
  if (found < destination.size()) {
    if (data_start_) fail("the file was truncated while it was being read");
    check_data_size(header_, start + found);
  }
  if (char more = 0; !data_start_ && start + found == size_in_bytes(header_.type, header_.shape))
    check_data_size(header_, start + found + input_.read(&more, 1, stop));
}

}  // namespace treefold::cli
