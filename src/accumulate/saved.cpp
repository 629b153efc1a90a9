#include "accumulate/saved.hpp"

#include "accumulate/finish.hpp"

namespace treefold::detail {
namespace {

constexpr std::string_view call = "Accumulator.load";
constexpr std::string_view signature = "treefold";
constexpr std::int64_t version = 1;

// Operators and types go by name, so that their enumerations are free to change.
DType read_dtype(ByteReader& reader) {
  const auto type = parse_dtype(reader.text());
  if (!type) reader.refuse("it names an unknown type");
  return *type;
}

// The job whose totals are plain numbers of the means' type.
Job job_of_means(const Form& form) {
  const DType type = working_dtype(Op::var, form.in, form.out);
  return {Family::sum, Op::sum, nullptr, type, nullptr, type};
}

// Widened, which loses nothing, so that there are three kinds and not fourteen.
void write_scalar(const Scalar& scalar, ByteWriter& writer) {
  if (category(scalar.dtype()) <= Category::integer) {
    writer.text(name(is_signed_integer(scalar.dtype()) ? DType::int64 : DType::uint64));
    return writer.number(value_as<std::uint64_t>(scalar));
  }
  const bool complex = category(scalar.dtype()) == Category::complex;
  const auto value = value_as<Complex<double>>(scalar);
  writer.text(name(complex ? DType::complex128 : DType::float64));
  writer.number(value.real);
  if (complex) writer.number(value.imag);
}

Scalar read_scalar(ByteReader& reader) {
  const DType type = read_dtype(reader);
  if (type == DType::int64) return reader.integer();
  if (type == DType::uint64) return reader.number<std::uint64_t>();
  if (type == DType::float64) return reader.number<double>();
  if (type != DType::complex128) reader.refuse("its initial value is ", type);
  const Complex<double> value = {reader.number<double>(), reader.number<double>()};
  return {type, &value};
}

void check_header(ByteReader& reader) {
  for (const char letter : signature) {
    if (reader.number<char>() != letter)
      fail(ErrorKind::value, call, ": the bytes are not a saved accumulator");
  }
  if (const std::int64_t found = reader.integer(); found != version) {
    fail(ErrorKind::value, call, ": the format's version is ", found,
         ", but this release of treefold reads only version ", version);
  }
}

Progress read_settings(ByteReader& reader) {
  const auto op = parse_op(reader.text());
  if (!op) reader.refuse("it names an unknown operator");
  AccumulatorOptions options = {.axes = reader.flag() ? AxisSet(reader.dims()) : AxisSet()};
  if (reader.flag()) options.dtype = read_dtype(reader);
  if (reader.flag()) options.initial = read_scalar(reader);
  options.skip_nan = reader.flag();
  options.offset = reader.integer();
  return start_progress(call, *op, options);
}

}  // namespace

void write_progress(const Progress& progress, ByteWriter& writer) {
  const AccumulatorOptions& options = progress.options;
  const std::optional<Form>& form = progress.settled;
  const std::optional<Dims>& axes = options.axes.listed();
  const std::optional<DType>& dtype = options.dtype;
  for (const char letter : signature) writer.number(letter);
  writer.integer(version);
  writer.text(name(progress.op));
  writer.flag(axes.has_value());
  if (axes) writer.dims(*axes);
  writer.flag(dtype.has_value());
  if (dtype) writer.text(name(*dtype));
  writer.flag(options.initial.has_value());
  if (options.initial) write_scalar(*options.initial, writer);
  writer.flag(options.skip_nan);
  writer.integer(options.offset);
  writer.flag(form.has_value());
  if (!form) return;
  writer.text(name(form->in));
  writer.dims(form->shape(progress.rows));
  if (progress.first_pass) {
    writer.number(progress.ddof);
    writer.integer(progress.first_pass->rows);
    write_totals(job_of_means(*form), *progress.first_pass->means, writer);
  }
  const Job job = progress.job(call);
  for (const Block& block : progress.summary) write_totals(job, *block.totals, writer);
}

Progress read_progress(ByteReader& reader) {
  check_header(reader);
  Progress progress = read_settings(reader);
  if (!reader.flag()) {
    if (takes_two_passes(progress.op)) reader.refuse("it is a second pass with no first");
    return progress;
  }
  const DType in = read_dtype(reader);
  const Dims shape = reader.dims();
  progress.admit(call, in, shape, std::nullopt);
  const Form& form = progress.form(call);
  progress.rows = shape[0];
  if (takes_two_passes(progress.op)) {
    progress.ddof = reader.number<double>();
    progress.first_pass = {reader.integer(), std::make_shared<const Bytes>(
                                                 read_totals(job_of_means(form), form.lines(), reader))};
  }
  const Job job = progress.job(call);
  for (const Stretch block : blocks_of(job, form.stretch(call, progress.options.offset, progress.rows)))
    progress.summary.push_back(
        {block, std::make_shared<const Bytes>(read_totals(job, form.lines(), reader))});
  return progress;
}

}  // namespace treefold::detail
