// The C interface's computations. Each converts its arguments and calls the C++ function.
#include "c/guard.hpp"
#include "treefold/dot.hpp"
#include "treefold/matvec.hpp"
#include "treefold/recurrence.hpp"
#include "treefold/reduce.hpp"
#include "treefold/scan.hpp"
#include "treefold/segments.hpp"

namespace tf = treefold;
using tf::detail::c::Arguments;
using tf::detail::c::guarded;

namespace {

tf::SegmentReduceOptions segment_reduce_options(const Arguments& read, const treefold_options* options) {
  const treefold_options& given = read.options(options, {"initial", "fill", "skip_nan", "ddof"});
  return {.initial = read.number("initial", given.initial),
          .fill = read.number("fill", given.fill),
          .skip_nan = given.skip_nan != 0,
          .ddof = given.ddof};
}

tf::SegmentScanOptions segment_scan_options(const Arguments& read, const treefold_options* options) {
  const treefold_options& given = read.options(options, {"exclusive", "reverse", "initial", "skip_nan"});
  return {.exclusive = given.exclusive != 0,
          .reverse = given.reverse != 0,
          .initial = read.number("initial", given.initial),
          .skip_nan = given.skip_nan != 0};
}

tf::MatvecOptions matvec_options(const Arguments& read, const treefold_options* options) {
  const treefold_options& given = read.options(options, {"alpha", "beta", "transpose"});
  tf::MatvecOptions converted = {.transpose = given.transpose != 0};
  if (given.alpha != nullptr) converted.alpha = read.number_or_array("alpha", given.alpha);
  if (given.beta != nullptr) converted.beta = read.number_or_array("beta", given.beta);
  return converted;
}

}  // namespace

treefold_status treefold_reduce(const treefold_executor* executor, const treefold_array* in,
                                const treefold_array* out, treefold_op op, const treefold_options* options) {
  return guarded("reduce", [&](const Arguments& read) {
    const treefold_options& given = read.options(options, {"axes", "initial", "skip_nan", "ddof"});
    tf::reduce(read.executor(executor), read.array("in", in), read.array("out", out), read.op(op),
               {.axes = read.axes(given),
                .initial = read.number("initial", given.initial),
                .skip_nan = given.skip_nan != 0,
                .ddof = given.ddof});
  });
}

treefold_status treefold_scan(const treefold_executor* executor, const treefold_array* in,
                              const treefold_array* out, treefold_op op, const treefold_options* options) {
  return guarded("scan", [&](const Arguments& read) {
    const treefold_options& given =
        read.options(options, {"axes", "exclusive", "reverse", "initial", "skip_nan"});
    tf::scan(read.executor(executor), read.array("in", in), read.array("out", out), read.op(op),
             {.axis = read.axis(given),
              .exclusive = given.exclusive != 0,
              .reverse = given.reverse != 0,
              .initial = read.number("initial", given.initial),
              .skip_nan = given.skip_nan != 0});
  });
}

treefold_status treefold_dot(const treefold_executor* executor, const treefold_array* x,
                             const treefold_array* y, const treefold_array* out,
                             const treefold_options* options) {
  return guarded("dot", [&](const Arguments& read) {
    tf::dot(read.executor(executor), read.array("x", x), read.array("y", y), read.array("out", out),
            {.axes = read.axes(read.options(options, {"axes"}))});
  });
}

treefold_status treefold_linear_recurrence(const treefold_executor* executor, const treefold_array* a,
                                           const treefold_array* b, const treefold_array* out,
                                           const treefold_options* options) {
  return guarded("linear_recurrence", [&](const Arguments& read) {
    const treefold_options& given = read.options(options, {"axes", "reverse", "initial"});
    tf::RecurrenceOptions converted = {.reverse = given.reverse != 0};
    if (const auto axis = read.axis(given)) converted.axis = *axis;
    if (given.initial != nullptr) converted.initial = read.number_or_array("initial", given.initial);
    tf::linear_recurrence(read.executor(executor), read.number_or_array("a", a), read.array("b", b),
                          read.array("out", out), converted);
  });
}

treefold_status treefold_segment_reduce(const treefold_executor* executor, const treefold_array* values,
                                        const treefold_array* offsets, const treefold_array* out,
                                        treefold_op op, const treefold_options* options) {
  return guarded("segment_reduce", [&](const Arguments& read) {
    tf::segment_reduce(read.executor(executor), read.array("values", values), read.array("offsets", offsets),
                       read.array("out", out), read.op(op), segment_reduce_options(read, options));
  });
}

treefold_status treefold_segment_scan(const treefold_executor* executor, const treefold_array* values,
                                      const treefold_array* offsets, const treefold_array* out,
                                      treefold_op op, const treefold_options* options) {
  return guarded("segment_scan", [&](const Arguments& read) {
    tf::segment_scan(read.executor(executor), read.array("values", values), read.array("offsets", offsets),
                     read.array("out", out), read.op(op), segment_scan_options(read, options));
  });
}

treefold_status treefold_reduce_by_key(const treefold_executor* executor, const treefold_array* keys,
                                       const treefold_array* values, const treefold_array* out_keys,
                                       const treefold_array* out, const treefold_array* run_count,
                                       treefold_op op, const treefold_options* options) {
  return guarded("reduce_by_key", [&](const Arguments& read) {
    tf::reduce_by_key(read.executor(executor), read.array("keys", keys), read.array("values", values),
                      read.array("out_keys", out_keys), read.array("out", out),
                      read.array("run_count", run_count), read.op(op), segment_reduce_options(read, options));
  });
}

treefold_status treefold_scan_by_key(const treefold_executor* executor, const treefold_array* keys,
                                     const treefold_array* values, const treefold_array* out, treefold_op op,
                                     const treefold_options* options) {
  return guarded("scan_by_key", [&](const Arguments& read) {
    tf::scan_by_key(read.executor(executor), read.array("keys", keys), read.array("values", values),
                    read.array("out", out), read.op(op), segment_scan_options(read, options));
  });
}

treefold_status treefold_scatter_reduce(const treefold_executor* executor, const treefold_array* values,
                                        const treefold_array* keys, const treefold_array* out, treefold_op op,
                                        const treefold_options* options) {
  return guarded("scatter_reduce", [&](const Arguments& read) {
    const treefold_options& given =
        read.options(options, {"initial", "fill", "skip_nan", "ddof", "drop_out_of_range"});
    tf::scatter_reduce(read.executor(executor), read.array("values", values), read.array("keys", keys),
                       read.array("out", out), read.op(op),
                       {.initial = read.number("initial", given.initial),
                        .fill = read.number("fill", given.fill),
                        .skip_nan = given.skip_nan != 0,
                        .ddof = given.ddof,
                        .drop_out_of_range = given.drop_out_of_range != 0});
  });
}

treefold_status treefold_matvec(const treefold_executor* executor, const treefold_array* matrix,
                                const treefold_array* x, const treefold_array* y,
                                const treefold_options* options) {
  return guarded("matvec", [&](const Arguments& read) {
    tf::matvec(read.executor(executor), read.array("matrix", matrix), read.array("x", x), read.array("y", y),
               matvec_options(read, options));
  });
}

treefold_status treefold_csr_matvec(const treefold_executor* executor, int64_t row_count,
                                    int64_t column_count, const treefold_array* offsets,
                                    const treefold_array* columns, const treefold_array* values,
                                    const treefold_array* x, const treefold_array* y,
                                    const treefold_options* options) {
  return guarded("csr_matvec", [&](const Arguments& read) {
    const tf::CsrMatrix matrix = tf::csr(read.array("offsets", offsets), read.array("columns", columns),
                                         read.array("values", values), {row_count, column_count});
    tf::matvec(read.executor(executor), matrix, read.array("x", x), read.array("y", y),
               matvec_options(read, options));
  });
}

treefold_status treefold_axpby(const treefold_executor* executor, const treefold_array* alpha,
                               const treefold_array* x, const treefold_array* beta, const treefold_array* y,
                               const treefold_options* options) {
  return guarded("axpby", [&](const Arguments& read) {
    read.options(options, {});
    tf::axpby(read.executor(executor), read.number_or_array("alpha", alpha), read.array("x", x),
              read.number_or_array("beta", beta), read.array("y", y));
  });
}
