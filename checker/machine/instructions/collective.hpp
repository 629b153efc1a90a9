// How the lanes that a mask names come together for a shuffle, a vote or the like. They need not be at the
// same instruction, only at one of the same kind with the same mask. Those that have exited are not waited
// for.
#pragma once

#include "machine/warp.hpp"

namespace treefold::check {

// The operands of the lanes that met, and then their results.
struct Meeting {
  static constexpr std::size_t most_inputs = 3;
  using Taints = std::array<Taint, warp_size>;

  Lanes lanes = 0;
  Lanes mask = 0;
  bool is_broken = false;  // its fault is known, so a source that is absent is no news
  std::array<Row, most_inputs> in;
  std::array<Row, 2> out;
  // Taints count only in these lanes.
  std::array<Lanes, most_inputs> tainted{};
  std::array<Taints, most_inputs> taints;
  std::array<Lanes, 2> spoilt{};
  std::array<Taints, 2> spoils;

  [[nodiscard]] Taint taint(std::size_t input, int lane) const {
    return has_lane(tainted[input], lane) ? taints[input][static_cast<std::size_t>(lane)] : Taint{};
  }
  void spoil(std::size_t output, int lane, Taint taint) {
    spoilt[output] |= lane_bit(lane);
    spoils[output][static_cast<std::size_t>(lane)] = taint;
  }
};

// Runs the op, whose first input is the mask, or makes the lanes wait for the others.
void meet(Warp& warp, const Op& op, Lanes lanes);
// Works out the results. `site` is that of one of the instructions.
void exchange(const Warp& warp, const Op& op, Site site, Meeting& meeting);
bool orders_memory(const Op& op);

// Both return whether any lanes went on. The second announces a fault and does without those that are
// missing.
bool complete_collectives(Warp& warp);
bool force_collectives(Warp& warp);

}  // namespace treefold::check
