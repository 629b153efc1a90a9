#include "treefold/plan/lines.hpp"

#include <algorithm>
#include <cstdlib>

#include "treefold/core/message.hpp"

namespace treefold::detail {
namespace {

// Walks the input forwards and in memory order, for axes whose order does not matter.
Axes in_memory_order(Axes axes, Offsets& origin) {
  for (Axis& axis : axes) {
    if (axis.step.in < 0 && axis.extent > 1) {
      origin = origin + axis.step * (axis.extent - 1);
      axis.step = axis.step * -1;
    }
  }
  // A broadcast axis says nothing about locality, so it goes outermost.
  const auto slowness = [](const Axis& axis) {
    return std::pair(axis.step.in == 0 ? INT64_MAX : axis.step.in, std::abs(axis.step.out));
  };
  std::ranges::sort(axes, std::greater{}, slowness);
  return axes;
}

Axes merged(const Axes& axes) {
  Axes result;
  for (const Axis& axis : axes) {
    if (axis.extent == 1) continue;
    if (!result.empty() && result.back().step == axis.step * axis.extent) {
      result.back() = {result.back().extent * axis.extent, axis.step};
    } else {
      result.push_back(axis);
    }
  }
  return result;
}

std::int64_t product_of_extents(const Axes& axes) {
  std::int64_t product = 1;
  for (const Axis& axis : axes) product *= axis.extent;
  return product;
}

std::string to_string(const Axes& axes) {
  std::string text;
  for (const Axis& axis : axes) text += join(" ", axis.extent, ":", axis.step.in, ">", axis.step.out);
  return text;
}

}  // namespace

Lines plan_lines(const Axes& across, const Axes& along, Offsets origin, LineOrder order) {
  Lines lines;
  lines.origin = origin;
  lines.count = product_of_extents(across);
  lines.length = product_of_extents(along);
  lines.across = merged(in_memory_order(across, lines.origin));
  if (lines.length > 1)
    lines.along = merged(order == LineOrder::free ? in_memory_order(along, lines.origin) : along);
  if (lines.across.empty()) lines.across.push_back({1, {}});
  if (lines.along.empty()) lines.along.push_back({lines.length, {1, 0, 0, 0}});
  return lines;
}

std::string to_string(const Lines& lines) {
  return join("across", to_string(lines.across), ", along", to_string(lines.along));
}

}  // namespace treefold::detail
