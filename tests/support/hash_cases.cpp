#include "support/hash_cases.hpp"

#include "support/data.hpp"

namespace treefold::test {

using detail::Lines;
using detail::ScanKind;

Array sealed_input(const Case& call) {
  Array input = make_input(call);
  for (std::int64_t i = 0, n = input.size(); i < n; ++i)
    input.set(i, Hash::seal(input.get<std::uint64_t>(i)));
  return input;
}

std::optional<ScanKind> kind_of(Form form) {
  if (form == reduction) return std::nullopt;
  return form == inclusive ? ScanKind::inclusive : ScanKind::exclusive;
}

Lines lines_of(const Case& call, const AnyView& in, const AnyView& out) {
  detail::Axes across;
  detail::Axes along;
  detail::Offsets origin{};
  for (int index = 0, out_index = 0; index < call.shape.size(); ++index) {
    const bool in_line = call.runs_along(index);
    const std::int64_t out_step = in_line && call.form == reduction ? 0 : out.strides[out_index++];
    detail::Axis axis = {call.shape[index], {in.strides[index], out_step, 0, 0}};
    if (in_line && call.reverse) {
      origin = origin + axis.step * (axis.extent - 1);
      axis.step = axis.step * -1;
    }
    (in_line ? along : across).push_back(axis);
  }
  return plan_lines(across, along, origin, detail::LineOrder::fixed);
}

}  // namespace treefold::test
