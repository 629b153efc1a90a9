#include "checks/overlap.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "treefold/core/message.hpp"

namespace treefold::detail {
namespace {

// The bytes that a view touches, with every axis turned to run upwards.
struct Footprint {
  struct Step {
    std::int64_t bytes;
    std::int64_t extent;
  };
  std::int64_t lowest;
  std::int64_t element_bytes;
  PerDimension<Step> steps;  // smallest first

  explicit Footprint(const Argument& view)
      : lowest(reinterpret_cast<std::intptr_t>(view.first)),
        element_bytes(static_cast<std::int64_t>(view.element_bytes)) {
    for (int axis = 0; axis < view.shape.size(); ++axis) {
      if (view.shape[axis] == 1) continue;
      const std::int64_t bytes = view.strides[axis] * element_bytes;
      if (bytes < 0) lowest += bytes * (view.shape[axis] - 1);
      steps.push_back({std::abs(bytes), view.shape[axis]});
    }
    std::ranges::sort(steps, {}, &Step::bytes);
  }

  // How far the bytes reach past `lowest`, if addresses count modulo `period` (0 for as they are).
  [[nodiscard]] std::int64_t width(std::int64_t period) const {
    std::int64_t total = element_bytes;
    for (const Step& step : steps)
      total += (period == 0 ? step.bytes : step.bytes % period) * (step.extent - 1);
    return total;
  }

  // True if each step clears all that the smaller ones reach.
  [[nodiscard]] bool elements_distinct() const {
    std::int64_t reach = element_bytes;
    for (const Step& step : steps) {
      if (step.bytes < reach) return false;
      reach += step.bytes * (step.extent - 1);
    }
    return true;
  }
};

bool apart(const Footprint& a, const Footprint& b) {
  const std::int64_t gap = b.lowest - a.lowest;
  if (gap >= a.width(0) || -gap >= b.width(0)) return true;
  const auto apart_modulo = [&](std::int64_t period) {
    if (period == 0) return false;
    const std::int64_t phase = ((gap % period) + period) % period;
    return phase >= a.width(period) && period - phase >= b.width(period);
  };
  std::int64_t common = 0;
  for (const Footprint* footprint : {&a, &b}) {
    for (const auto& step : footprint->steps) {
      if (apart_modulo(step.bytes)) return true;
      common = std::gcd(common, step.bytes);
    }
  }
  return apart_modulo(common);
}

bool same_elements(const Argument& in, const Argument& out) {
  if (in.first != out.first || in.element_bytes != out.element_bytes) return false;
  for (int axis = 0; axis < in.shape.size(); ++axis) {
    if (in.shape[axis] > 1 && in.strides[axis] != out.strides[axis]) return false;
  }
  return true;
}

}  // namespace

void check_overlap(std::string_view call, const Argument& in, const Argument& out, InPlace in_place) {
  if (element_count(out.shape) == 0) return;
  const Footprint written(out);
  if (!written.elements_distinct()) {
    fail(ErrorKind::overlap, call, ": ", out.name, " may overlap itself, with shape ", out.shape,
         " and strides ", out.strides, "; each result needs a place of its own");
  }
  if (in.element_bytes == 0 || element_count(in.shape) == 0 || apart(Footprint(in), written)) return;
  if (in_place == InPlace::allowed && same_elements(in, out)) return;
  fail(ErrorKind::overlap, call, ": ", out.name, " overlaps ", in.name, " (it starts ",
       static_cast<const std::byte*>(out.first) - static_cast<const std::byte*>(in.first), " bytes from it)",
       in_place == InPlace::allowed ? "; to run in place they need the same address, strides and element size"
                                    : "; give it memory of its own");
}

}  // namespace treefold::detail
