// A warp's registers, and which of their bits are undefined. A row's index counts from the kernel's first.
#pragma once

#include <algorithm>
#include <vector>

#include "machine/origins.hpp"

namespace treefold::check {

class Registers {
 public:
  Row* rows() { return rows_.data(); }

  void reserve(int count) {
    if (static_cast<std::size_t>(count) <= rows_.size()) return;
    rows_.resize(static_cast<std::size_t>(count));
    tainted_.resize(rows_.size());
  }

  // Most warps never see an undefined value, and skip all that follows.
  [[nodiscard]] bool any_tainted() const { return any_tainted_; }
  [[nodiscard]] Lanes tainted(int row) const { return tainted_[static_cast<std::size_t>(row)]; }

  [[nodiscard]] Taint taint(int row, int lane) const {
    if (!has_lane(tainted(row), lane)) return {};
    const Taints& taints = taints_[static_cast<std::size_t>(row)];
    return {taints.bits[static_cast<std::size_t>(lane)], taints.origins[static_cast<std::size_t>(lane)]};
  }

  void set_taint(int row, int lane, Taint taint) {
    if (!taint) return define(row, lane_bit(lane));
    const auto index = static_cast<std::size_t>(row);
    if (index >= taints_.size()) taints_.resize(rows_.size());
    any_tainted_ = true;
    tainted_[index] |= lane_bit(lane);
    taints_[index].bits[static_cast<std::size_t>(lane)] = taint.bits;
    taints_[index].origins[static_cast<std::size_t>(lane)] = taint.origin;
  }

  void define(int row, Lanes lanes) {
    if (any_tainted_) tainted_[static_cast<std::size_t>(row)] &= ~lanes;
  }

  void define_all() {
    if (any_tainted_) std::ranges::fill(tainted_, 0);
    any_tainted_ = false;
  }

 private:
  struct Taints {
    Row bits;
    std::array<OriginId, warp_size> origins;
  };

  std::vector<Row> rows_;
  std::vector<Lanes> tainted_;
  std::vector<Taints> taints_;
  bool any_tainted_ = false;
};

}  // namespace treefold::check
