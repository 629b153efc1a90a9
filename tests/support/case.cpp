#include "support/case.hpp"

#include <algorithm>
#include <sstream>

#include "support/array.hpp"

namespace treefold::test {

std::string describe(const Layout& layout, const Dims& shape) {
  return "strides " + to_string(layout.strides_for(shape)) + " shift " + std::to_string(layout.shift);
}

std::string describe(const Scalar& number) {
  return std::string(name(number.dtype())) + ' ' + array_of(number).hex(0);
}

bool Case::runs_along(int axis) const {
  return !axes || std::ranges::any_of(*axes, [&](std::int64_t listed) {
    return listed == axis || listed == axis - shape.size();
  });
}

Dims Case::out_shape() const {
  if (form != reduction) return flat_out ? Dims{element_count(shape)} : shape;
  Dims result;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (!runs_along(axis)) {
      result.push_back(shape[axis]);
    } else if (keepdims) {
      result.push_back(1);
    }
  }
  return result;
}

std::int64_t Case::line_length() const {
  std::int64_t length = 1;
  for (int axis = 0; axis < shape.size(); ++axis) length *= runs_along(axis) ? shape[axis] : 1;
  return length;
}

std::string describe(const Case& call) {
  constexpr std::array forms = {"reduce", "inclusive scan", "exclusive scan"};
  constexpr std::array flavours = {"ordinary", "non_finite", "signed_zeros", "subnormal"};
  std::ostringstream text;
  text << (call.reverse ? "reverse " : "") << forms.at(static_cast<std::size_t>(call.form)) << ' '
       << name(call.op) << ' ' << name(call.in) << " -> " << name(call.out_type()) << ", shape "
       << to_string(call.shape) << ", axes " << (call.axes ? to_string(*call.axes) : "all");
  if (call.initial) text << ", initial " << describe(*call.initial);
  if (call.skip_nan) text << ", skipping NaN";
  if (call.ddof != 0) text << ", ddof " << call.ddof;
  text << "; in " << describe(call.in_layout, call.shape) << "; out "
       << (call.in_place ? "in place"
                         : to_string(call.out_shape()) + ' ' + describe(call.out_layout, call.out_shape()))
       << "; " << flavours.at(static_cast<std::size_t>(call.flavour)) << " seed " << call.seed;
  return text.str();
}

}  // namespace treefold::test
