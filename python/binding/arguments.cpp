#include "arguments.hpp"

#include <cmath>
#include <complex>

#include "treefold/core/message.hpp"
#include "treefold/op_names.hpp"

namespace treefold::python {

Op op_named(std::string_view text) {
  const auto op = parse_op(text);
  if (!op) detail::fail(ErrorKind::value, "op is '", text, "', but must be ", detail::op_names());
  return *op;
}

Scalar scalar_of(nb::handle number) {
  if (PyComplex_Check(number.ptr()) != 0)
    return std::complex<double>(PyComplex_RealAsDouble(number.ptr()), PyComplex_ImagAsDouble(number.ptr()));
  if (std::int64_t whole = 0; nb::try_cast(number, whole, false)) return whole;
  if (std::uint64_t whole = 0; nb::try_cast(number, whole, false)) return whole;
  const double real = PyFloat_AsDouble(number.ptr());
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  // Rounding must not bring an integer that is just out of range back into it.
  return PyLong_Check(number.ptr()) != 0 && real == -0x1p63 ? std::nextafter(real, 2 * real) : real;
}

std::optional<Scalar> scalar_if(const Number& number) {
  return number ? std::optional(scalar_of(*number)) : std::nullopt;
}

AxisSet axis_set(const Axes& axes) { return axes ? AxisSet(dims_of(*axes)) : AxisSet(); }

}  // namespace treefold::python
