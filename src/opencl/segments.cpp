// Queues a reduction or a scan of segments. kernels/segments.cl says how they are shared out.
#include "opencl/dispatch.hpp"
#include "opencl/faults.hpp"
#include "opencl/task.hpp"

namespace treefold::detail::opencl {
namespace {

TfSegments described(const Segments& segments, int suspect_shift) {
  const auto flag = [](bool value) { return static_cast<long>(value); };
  return {segments.count,
          flag(segments.count_at != nullptr),
          segments.elements,
          flag(segments.trusted),
          flag(segments.reversed),
          flag(segments.order.data != nullptr),
          flag(segments.columns.data != nullptr),
          segments.column_count,
          suspect_shift,
          plain(segments.origin),
          plain(segments.along),
          plain(segments.next),
          plain(segments.features)};
}

Constants constants_of(const Segments& segments, const TfSegments& geometry) {
  Constants constants;
  constants.fix("geometry.is.reversed", geometry.reversed);
  constants.fix("geometry.is.has_order", geometry.has_order);
  constants.fix("geometry.is.has_columns", geometry.has_columns);
  constants.fix("geometry.offsets.dtype", segments.offsets.dtype);
  constants.fix("geometry.order.dtype", segments.order.dtype);
  constants.fix("geometry.columns.dtype", segments.columns.dtype);
  constants.fix_if("geometry.order.step", segments.order.step, 1);
  constants.fix_if("geometry.columns.step", segments.columns.step, 1);
  constants.fix_if("geometry.is.features.extent", segments.features.extent, 1);
  constants.fix_if("geometry.is.along.in", segments.along.in, 1);
  constants.fix_if("geometry.is.along.in2", segments.along.in2, 1);
  constants.fix_if("geometry.is.along.out", segments.along.out, 1);
  return constants;
}

// A view that repeats one element may be that large.
std::int64_t checked_product(const Segments& segments, std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    fail(ErrorKind::memory, segments.call, ": the scratch for ", segments.elements,
         " values is past 2^63 bytes");
  return product;
}

}  // namespace

void run_segments(const Setting& setting, const Job& job, const Segments& segments,
                  std::optional<ScanKind> kind) {
  const KernelTask task(setting, job, kind);
  const TfSegments geometry = described(segments, suspect_shift(setting, segments.elements));
  const std::int64_t features = segments.features.extent;
  const bool large = segments.elements * features >= setting.tuning.specialise_from;
  const int run_bits = task.work().run_bits;
  Recipe recipe = task.recipe("segments.cl", run_bits,
                              large ? std::optional(constants_of(segments, geometry)) : std::nullopt);
  recipe.include("join.cl");
  recipe.include("pieces.cl");
  Program& program = setting.queue->program(recipe);

  const int piece_bits = run_bits + setting.tuning.segment_run_bits;
  const auto windows = [&](int bits) { return ((segments.elements >> bits) + 1) * features; };
  const auto may_be_longer_than = [&](int bits) { return segments.elements > std::int64_t{1} << bits; };
  const std::int64_t pieces = segments.count * features + windows(piece_bits);
  const std::int64_t scratch =
      checked_product(segments, windows(piece_bits), 2 * task.work().accumulator_bytes);

  build_checks(setting);
  const auto held = setting.queue->lock();
  setting.queue->with_scratch(scratch, [&](void* totals) {
    const auto for_each = [&](std::int64_t items, std::string_view kernel, int node_bits) {
      task.with_arguments(piece_bits, node_bits, totals, [&](const auto&... arguments) {
        setting.for_each(items, program, kernel, arguments..., geometry, array_of(segments.offsets),
                         array_of(segments.order), array_of(segments.columns), Array{segments.count_at},
                         setting.queue->faults());
      });
    };
    check_offsets(setting, segments);
    if (segments.count == 0) return;
    if (!kind || may_be_longer_than(piece_bits)) for_each(pieces, "tf_reduce_pieces", 0);
    if (geometry.has_columns != 0) {
      report_suspect(setting, {segments.call, FaultKind::column, segments.columns, segments.elements,
                               segments.column_count, &segments});
    }
    for (int node_bits = 0; may_be_longer_than(piece_bits + node_bits); node_bits += run_bits)
      for_each(windows(piece_bits + node_bits), "tf_join", node_bits);
    if (kind) for_each(pieces, "tf_scan_pieces", 0);
  });
}

}  // namespace treefold::detail::opencl
