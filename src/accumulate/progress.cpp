#include "accumulate/progress.hpp"

#include "checks/types.hpp"
#include "checks/views.hpp"

namespace treefold::detail {
namespace {

Dims without_leading(const Dims& shape) { return std::span(shape.begin() + 1, shape.end()); }

std::string chunk_text(DType type, const Dims& row) {
  std::string text = join(type, " (rows");
  for (const std::int64_t extent : row) text += join(", ", extent);
  return text + (row.empty() ? ",)" : ")");
}

Dims ascending_axes(std::string_view call, const AxisSet& given, const Dims& shape) {
  Dims axes;
  for (const std::int64_t axis : given.listed().value_or(Dims{}))
    axes.push_back(checked_axis(call, axis, shape));
  while (!given.listed() && axes.size() < shape.size()) axes.push_back(axes.size());
  std::ranges::sort(axes);
  if (std::ranges::adjacent_find(axes) != axes.end())
    fail(ErrorKind::axis, call, ": axes ", axes, " name an axis twice");
  if (axes.empty() || axes[0] != 0) {
    fail(ErrorKind::axis, call, ": axes ", axes,
         " leave out axis 0, along which the array is cut, so each part "
         "has results of its own; use an ordinary call");
  }
  return axes;
}

std::string rows_text(const Progress& progress) {
  return join("from ", progress.options.offset, " up to ", progress.options.offset + progress.rows);
}

void check_rows(std::string_view call, std::int64_t offset, std::int64_t rows) {
  if (offset < 0) fail(ErrorKind::value, call, ": offset is ", offset, ", but must be 0 or more");
  if (rows > INT64_MAX - offset)
    fail(ErrorKind::shape, call, ": ", rows, " rows from row ", offset, " on are past the limit of 2^63 - 1");
}

}  // namespace

Dims Form::shape(std::int64_t rows) const {
  Dims whole = {rows};
  for (const std::int64_t extent : row) whole.push_back(extent);
  return whole;
}

Stretch Form::stretch(std::string_view call, std::int64_t offset, std::int64_t rows) const {
  check_rows(call, offset, rows);
  if (element_count(row) == 0) return {0, 0};
  const std::int64_t in_each_row = element_count(row) / lines();
  if (offset + rows > INT64_MAX / in_each_row) {
    fail(ErrorKind::shape, call, ": with ", offset + rows, " rows of shape ", row,
         ", a line is past the limit of 2^63 - 1 elements");
  }
  return {offset * in_each_row, rows * in_each_row};
}

void Progress::admit(std::string_view call, DType in, const Dims& shape, std::optional<DType> out) {
  if (shape.empty()) fail(ErrorKind::shape, call, ": the array has no axes, but needs a leading one");
  for (const DType type : {in, out.value_or(in)}) check_known(call, "an array", type);
  static_cast<void>(element_count(shape));  // throws if an extent is negative
  const Dims row = without_leading(shape);
  if (!settled) {
    const DType type = options.dtype.value_or(out.value_or(result_dtype(op, in)));
    settled = Form{in, type, row, ascending_axes(call, options.axes, shape)};
    options.axes = settled->axes;
    options.dtype = type;
    static_cast<void>(job(call));
  }
  if (in != settled->in || row != settled->row) {
    fail(in != settled->in ? ErrorKind::type : ErrorKind::shape, call, ": the chunk is ", in, " ", shape,
         ", but the earlier ones were ", chunk_text(settled->in, settled->row));
  }
  if (out && out != settled->out)
    fail(ErrorKind::type, call, ": out is ", *out, ", but the accumulator gives ", settled->out);
}

const Form& Progress::form(std::string_view call) const {
  if (settled) return *settled;
  fail(ErrorKind::value, call,
       ": there has been no chunk, so the type and shape are unknown; add one, even with no rows");
}

Job Progress::job(std::string_view call) const {
  const Form& known = form(call);
  return checked_job(call, op, known.in, known.out, {options.initial, options.skip_nan, ddof});
}

void Progress::check_from_start(std::string_view call, std::string_view needs) const {
  if (options.offset == 0) return;
  fail(ErrorKind::value, call, ": ", needs, " needs the rows from 0 on, but these start at ", options.offset,
       "; merge the earlier ones in first");
}

std::string Progress::description() const {
  std::string text(name(op));
  if (settled) text += join(" of ", chunk_text(settled->in, settled->row));
  const auto& axes = options.axes.listed();
  text += axes ? join(" over axes ", *axes) : " over all axes";
  if (options.dtype) text += join(" into ", *options.dtype);
  if (options.initial) text += join(", from ", text_of(*options.initial));
  if (ddof != 0) text += join(", with ddof ", text_of(ddof));
  return options.skip_nan ? text + ", skipping NaNs" : text;
}

void Progress::extend(std::string_view call, std::int64_t more, const Summary& theirs) {
  check_rows(call, options.offset + rows, more);
  rows += more;
  if (theirs.empty()) return;
  const Job joining = job(call);
  for (const Block& block : theirs) push_block(joining, summary, block);
}

Progress Progress::fresh_at(std::int64_t offset) const {
  Progress fresh = {op, options, ddof, settled, first_pass};
  fresh.options.offset = offset;
  return fresh;
}

Progress start_progress(std::string_view call, Op op, const AccumulatorOptions& options) {
  check_operator(call, op, {options.initial});
  check_rows(call, options.offset, 0);
  if (options.dtype) check_known(call, "the result", *options.dtype);
  return {op, options};
}

Progress merge_progress(std::string_view call, Progress one, Progress other) {
  for (const auto& [blank, known] : {std::pair(&one, &other), std::pair(&other, &one)}) {
    if (const auto& form = known->settled; form && !blank->settled && blank->op == known->op)
      blank->admit(call, form->in, form->shape(0), blank->options.dtype.value_or(form->out));
  }
  if (one.description() != other.description())
    fail(ErrorKind::value, call, ": one is the ", one.description(), ", but the other is the ",
         other.description());
  if (one.first_pass && other.first_pass &&
      (one.first_pass->rows != other.first_pass->rows || *one.first_pass->means != *other.first_pass->means))
    fail(ErrorKind::value, call, ": the two are second passes of different means");
  if (one.options.offset + one.rows != other.options.offset) {
    if (other.options.offset + other.rows != one.options.offset) {
      fail(ErrorKind::value, call, ": the rows ", rows_text(one), " and those ", rows_text(other),
           " are not adjacent; give each accumulator the offset of its first row");
    }
    std::swap(one, other);
  }
  one.extend(call, other.rows, other.summary);
  return one;
}

}  // namespace treefold::detail
