// The local memory of a warp's threads. Their stacks are interleaved, so that one region holds them all,
// grows at its end, and has the lanes' copies of a variable side by side.
#pragma once

#include "machine/op.hpp"
#include "machine/region.hpp"

namespace treefold::check {

class Stack {
 public:
  static constexpr std::int64_t chunk = 16;            // no access is wider, or straddles two
  static constexpr std::int64_t most_bytes = 2 << 20;  // of a thread

  explicit Stack(Nameplate& nameplate) : region_(nameplate, 0, 0) { region_.define(0, 0); }

  Region& region() { return region_; }
  static std::uint64_t offset_of(std::uint64_t position, int lane) {
    return (position / chunk * warp_size + static_cast<unsigned>(lane)) * chunk + position % chunk;
  }

  void reserve(std::int64_t bytes) {
    if (bytes * warp_size > region_.bytes()) region_.grow(2 * bytes * warp_size);
  }

  // Pieces start at a chunk, and have the rest of their last one.
  void copy(std::int64_t from, std::int64_t to, std::int64_t bytes, Lanes lanes) {
    for_each_run(bytes, lanes, [&](std::int64_t offset, std::int64_t count) {
      region_.copy_from(region_, static_cast<std::uint64_t>(from * warp_size + offset),
                        static_cast<std::uint64_t>(to * warp_size + offset), count);
    });
  }

  // So that a new frame does not inherit the taints of an old one.
  void define(std::int64_t start, std::int64_t bytes, Lanes lanes) {
    if (region_.is_all_defined()) return;
    for_each_run(bytes, lanes, [&](std::int64_t offset, std::int64_t count) {
      region_.define(static_cast<std::uint64_t>(start * warp_size + offset), count);
    });
  }

  void undefine(std::int64_t start, std::int64_t bytes, Lanes lanes) {
    for_each_run(bytes, lanes, [&](std::int64_t offset, std::int64_t count) {
      region_.undefine(static_cast<std::uint64_t>(start * warp_size + offset), count);
    });
  }

 private:
  template <class Body>
  static void for_each_run(std::int64_t bytes, Lanes lanes, const Body& body) {
    const std::int64_t span = (bytes + chunk - 1) / chunk * chunk * warp_size;
    if (lanes == all_lanes) return body(0, span);
    for (std::int64_t row = 0; row < span; row += chunk * warp_size)
      for_each_lane(lanes, [&](int lane) { body(row + lane * chunk, chunk); });
  }

  Region region_;
};

}  // namespace treefold::check
