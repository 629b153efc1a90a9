// The library's calls, on arrays that the Python side has placed and shaped. Each runs without the GIL.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include "arguments.hpp"
#include "gil.hpp"
#include "treefold/dot.hpp"
#include "treefold/matvec.hpp"
#include "treefold/recurrence.hpp"
#include "treefold/reduce.hpp"
#include "treefold/scan.hpp"
#include "treefold/segments.hpp"

namespace treefold::python {
namespace {

ScalarOrArray number_or_array(nb::handle given) {
  if (nb::isinstance<Array>(given)) return nb::cast<const Array&>(given).view();
  return scalar_of(given);
}

nb::tuple shape_after(const Array& x, const Axes& axes, bool keepdims) {
  return tuple_of(reduced_shape(x.view().shape, axis_set(axes), {.keepdims = keepdims}));
}

// Of a dense array. The sum of nothing is zero in every type, on every device.
void clear(const Executor& executor, const Array& out) {
  const AnyView& zeros = out.output();
  const std::int64_t size = element_count(zeros.shape);
  const AnyConstView nothing = view(static_cast<const void*>(nullptr), zeros.dtype, {size, 0});
  reduce(executor, nothing, view(zeros.handle, zeros.dtype, {size}), sum, {.axes = {1}});
}

void run_reduce(const Executor& executor, const Array& x, const Array& out, std::string_view op,
                const Axes& axes, const Number& initial, bool skip_nan, double ddof) {
  const ReduceOptions options = {axis_set(axes), scalar_if(initial), skip_nan, ddof};
  const WithoutGil released;
  reduce(executor, x.view(), out.output(), op_named(op), options);
}

void run_scan(const Executor& executor, const Array& x, const Array& out, std::string_view op,
              std::optional<std::int64_t> axis, bool exclusive, bool reverse, const Number& initial,
              bool skip_nan) {
  const ScanOptions options = {axis, exclusive, reverse, scalar_if(initial), skip_nan};
  const WithoutGil released;
  scan(executor, x.view(), out.output(), op_named(op), options);
}

void run_recurrence(const Executor& executor, nb::handle a, const Array& b, const Array& out,
                    std::int64_t axis, bool reverse, const Number& initial) {
  const ScalarOrArray factors = number_or_array(a);
  const RecurrenceOptions options = {axis, reverse,
                                     initial ? std::optional(number_or_array(*initial)) : std::nullopt};
  const WithoutGil released;
  linear_recurrence(executor, factors, b.view(), out.output(), options);
}

// The array with its axis `summed` moved last, and `before` and `after` new axes of extent 1 around its
// others.
AnyConstView spread(AnyConstView array, int summed, int before, int after) {
  const AnyConstView given = array;
  array.shape = array.strides = {};
  const auto add = [&](std::int64_t extent, std::int64_t stride) {
    array.shape.push_back(extent);
    array.strides.push_back(stride);
  };
  for (int axis = 0; axis < before; ++axis) add(1, 0);
  for (int axis = 0; axis < given.shape.size(); ++axis) {
    if (axis != summed) add(given.shape[axis], given.strides[axis]);
  }
  for (int axis = 0; axis < after; ++axis) add(1, 0);
  add(given.shape[summed], given.strides[summed]);
  return array;
}

// As NumPy's: over the last axis of x, and the last but one of y if it has several.
void run_dot(const Executor& executor, const Array& x, const Array& y, const Array& out) {
  const int x_rank = x.view().shape.size();
  const int y_rank = y.view().shape.size();
  if (x_rank == 0 || y_rank == 0) return dot(executor, x.view(), y.view(), out.output(), {.axes = Dims()});
  dot(executor, spread(x.view(), x_rank - 1, 0, y_rank - 1),
      spread(y.view(), std::max(y_rank - 2, 0), x_rank - 1, 0), out.output(), {.axes = {-1}});
}

void run_matvec(const Executor& executor, const Array& matrix, const Array& x, const Array& out,
                bool transpose) {
  matvec(executor, matrix.view(), x.view(), out.output(), {.transpose = transpose});
}

void run_csr_matvec(const Executor& executor, const Array& offsets, const Array& columns, const Array& values,
                    std::int64_t rows, std::int64_t column_count, const Array& x, const Array& out,
                    bool transpose) {
  matvec(executor, CsrMatrix{offsets.view(), columns.view(), values.view(), {rows, column_count}}, x.view(),
         out.output(), {.transpose = transpose});
}

void run_segment_reduce(const Executor& executor, const Array& values, const Array& offsets, const Array& out,
                        std::string_view op, const Number& initial, const Number& fill, bool skip_nan,
                        double ddof) {
  const SegmentReduceOptions options = {scalar_if(initial), scalar_if(fill), skip_nan, ddof};
  const WithoutGil released;
  segment_reduce(executor, values.view(), offsets.view(), out.output(), op_named(op), options);
}

void run_segment_scan(const Executor& executor, const Array& values, const Array& offsets, const Array& out,
                      std::string_view op, bool exclusive, bool reverse, const Number& initial,
                      bool skip_nan) {
  const SegmentScanOptions options = {exclusive, reverse, scalar_if(initial), skip_nan};
  const WithoutGil released;
  segment_scan(executor, values.view(), offsets.view(), out.output(), op_named(op), options);
}

// Keys is Array or Grouping.
template <class Keys>
void run_scatter(const Executor& executor, const Array& values, const Keys& keys, const Array& out,
                 std::string_view op, const Number& initial, const Number& fill, bool skip_nan, double ddof,
                 bool drop_out_of_range) {
  const ScatterOptions options = {scalar_if(initial), scalar_if(fill), skip_nan, ddof, drop_out_of_range};
  const WithoutGil released;
  scatter_reduce(executor, values.view(), keys, out.output(), op_named(op), options);
}

}  // namespace

void bind_calls(nb::module_& module) {
  const nb::call_guard<WithoutGil> without_gil;
  nb::class_<Grouping>(module, "Grouping")
      .def(
          "__init__",
          [](Grouping* self, const Executor& executor, const Array& keys, std::int64_t groups,
             bool drop_out_of_range) {
            new (self) Grouping(executor, keys.view(), groups, {drop_out_of_range});
          },
          without_gil);
  module.def("result_dtype", [](std::string_view op, std::string_view type) {
    return name(result_dtype(op_named(op), dtype_named(type)));
  });
  module.def("reduced_shape", &shape_after);
  module.def("clear", &clear, without_gil);
  module.def("reduce", &run_reduce);
  module.def("scan", &run_scan);
  module.def("linear_recurrence", &run_recurrence);
  module.def("dot", &run_dot, without_gil);
  module.def("matvec", &run_matvec, without_gil);
  module.def("csr_matvec", &run_csr_matvec, without_gil);
  module.def("segment_reduce", &run_segment_reduce);
  module.def("segment_scan", &run_segment_scan);
  module.def("scatter_reduce", &run_scatter<Array>);
  module.def("scatter_reduce", &run_scatter<Grouping>);
}

}  // namespace treefold::python
