// Accumulators as values that never change, so that threads which share one can do no harm without the GIL.
#include "treefold/accumulator.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include "arguments.hpp"
#include "gil.hpp"

namespace treefold::python {
namespace {

void make(Accumulator* self, std::string_view op, const Axes& axes, std::int64_t offset,
          std::optional<std::string_view> dtype, const Number& initial, bool skip_nan) {
  new (self) Accumulator(op_named(op),
                         {axis_set(axes), offset, dtype ? std::optional(dtype_named(*dtype)) : std::nullopt,
                          scalar_if(initial), skip_nan});
}

Accumulator added(Accumulator self, const Executor& executor, const Array& chunk) {
  return self.add(executor, chunk.view());
}

Accumulator scanned(Accumulator self, const Executor& executor, const Array& chunk, const Array& out,
                    bool exclusive) {
  return self.scan(executor, chunk.view(), out.output(), {exclusive});
}

Accumulator second_pass(const Accumulator& self, std::string_view op, std::int64_t offset, double ddof) {
  return self.second_pass(op_named(op), {offset, ddof});
}

nb::bytes saved(const Accumulator& self) {
  const std::vector<std::byte> bytes = self.save();
  return nb::bytes(bytes.data(), bytes.size());
}

Accumulator loaded(const nb::bytes& bytes) {
  return Accumulator::load({static_cast<const std::byte*>(bytes.data()), bytes.size()});
}

std::optional<std::string_view> dtype_if_known(const Accumulator& self) {
  const auto type = self.options().dtype;
  return type ? std::optional(name(*type)) : std::nullopt;
}

std::optional<nb::tuple> axes_if_listed(const Accumulator& self) {
  const auto axes = self.options().axes.listed();
  return axes ? std::optional(tuple_of(*axes)) : std::nullopt;
}

}  // namespace

void bind_accumulator(nb::module_& module) {
  const nb::call_guard<WithoutGil> without_gil;
  nb::class_<Accumulator>(module, "Accumulator")
      .def("__init__", &make)
      .def("added", &added, without_gil)
      .def("scanned", &scanned, without_gil)
      .def(
          "merged", [](Accumulator self, const Accumulator& other) { return self.merge(other); }, without_gil)
      .def(
          "write_result",
          [](const Accumulator& self, const Executor& executor, const Array& out) {
            self.result(executor, out.output());
          },
          without_gil)
      .def("second_pass", &second_pass)
      .def("save", &saved)
      .def_static("load", &loaded)
      .def_prop_ro("op", [](const Accumulator& self) { return name(self.op()); })
      .def_prop_ro("offset", [](const Accumulator& self) { return self.options().offset; })
      .def_prop_ro("rows", &Accumulator::rows)
      .def_prop_ro("dtype", &dtype_if_known)
      .def_prop_ro("axes", &axes_if_listed)
      .def_prop_ro("result_shape", [](const Accumulator& self) { return tuple_of(self.result_shape()); });
}

}  // namespace treefold::python
