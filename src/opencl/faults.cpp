#include "opencl/faults.hpp"

#include <bit>

namespace treefold::detail::opencl {

Program& build_checks(const Setting& setting) {
  Recipe recipe;
  recipe.include("checks.cl");
  return setting.queue->program(recipe);
}

Fault fault_in(const TfFaults& record) {
  const auto* call = reinterpret_cast<const char*>(record.call);  // NOLINT(performance-no-int-to-ptr)
  const auto kind = static_cast<FaultKind>(record.kind);
  const auto dtype = static_cast<DType>(record.dtype);
  if (kind != FaultKind::offset_range) return {kind, dtype, call, record.index, record.value, record.limit};
  return offset_fault(call, dtype, record.index, record.value, record.previous, record.limit);
}

int suspect_shift(const Setting& setting, std::int64_t highest) {
  return std::max(
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(highest))) - setting.tuning.suspect_bits, 0);
}

void check_offsets(const Setting& setting, const Segments& segments) {
  if (segments.trusted) return;
  Program& program = build_checks(setting);
  const Array faults = setting.queue->faults();
  const Array offsets = array_of(segments.offsets);
  const int shift = suspect_shift(setting, segments.count);
  setting.for_each(segments.count + 1, program, "tf_check_offsets", faults, offsets, segments.count,
                   segments.elements, shift);
  setting.for_each(1, program, "tf_report_offset", faults, offsets, segments.count, segments.elements, shift,
                   number_of(segments.call));
}

void report_suspect(const Setting& setting, const IndexCheck& check) {
  const bool has_rows = check.rows != nullptr;
  setting.for_each(1, build_checks(setting), "tf_report_index", setting.queue->faults(),
                   array_of(check.indices), check.elements, check.limit,
                   suspect_shift(setting, check.elements), check.kind, number_of(check.call), has_rows,
                   has_rows ? array_of(check.rows->offsets) : Array{});
}

}  // namespace treefold::detail::opencl
