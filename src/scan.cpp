// The entry point for scans: check, plan, hand over.
#include "treefold/scan.hpp"

#include "checks/overlap.hpp"
#include "checks/types.hpp"
#include "checks/views.hpp"
#include "message.hpp"

namespace treefold::detail {
namespace {

constexpr std::string_view call = "scan";

// `out` with the shape of `in`, which a flat output of a flattened scan does not yet have.
AnyView shaped_like(const Dims& shape, AnyView out, bool flattened) {
  if (out.shape == shape) return out;
  const Dims flat = {element_count(shape)};
  if (!flattened || out.shape != flat) {
    fail(ErrorKind::shape, call, ": out has shape ", out.shape, ", but needs that of in, ", shape,
         flattened && flat != shape ? join(", or ", flat) : "");
  }
  const std::int64_t step = flat[0] > 1 ? out.strides[0] : 0;
  out.shape = shape;
  out.strides = row_major_strides(shape);
  for (std::int64_t& stride : out.strides) stride *= step;
  return out;
}

}  // namespace

void scan(const Executor& executor, const AnyConstView& in, const AnyView& given_out, Op op,
          const ScanOptions& options) {
  const Backend& backend = executor.backend();
  check_view(call, "in", in, backend);
  check_view(call, "out", given_out, backend);
  const int scanned = options.axis ? checked_axis(call, *options.axis, in.shape) : -1;
  const AnyView out = shaped_like(in.shape, given_out, !options.axis);
  if (finds_position(op))
    fail(ErrorKind::value, call, ": ", op, " has no scan; use sum, prod, min, max, any or all");
  const Job job = checked_job(call, op, in, out, options.initial);
  check_overlap(call, in, out, InPlace::allowed);
  if (element_count(in.shape) == 0) return;

  Axes across;
  Axes along;
  Offsets origin{};
  for (int index = 0; index < in.shape.size(); ++index) {
    if (in.shape[index] == 1) continue;
    Axis axis = {in.shape[index], {in.strides[index], out.strides[index], 0}};
    const bool in_line = !options.axis || index == scanned;
    if (in_line && options.reverse) {
      origin = origin + axis.step * (axis.extent - 1);
      axis.step = axis.step * -1;
    }
    (in_line ? along : across).push_back(axis);
  }
  backend.scan(job, plan_lines(across, along, origin, LineOrder::fixed),
               options.exclusive ? ScanKind::exclusive : ScanKind::inclusive);
}

}  // namespace treefold::detail
