// Operators, numbers and axes as Python gives them.
#pragma once

#include <optional>
#include <string_view>

#include "array.hpp"
#include "treefold/core/op.hpp"
#include "treefold/options.hpp"

namespace treefold::python {

using Number = std::optional<nb::object>;
using Axes = std::optional<nb::tuple>;

Op op_named(std::string_view text);

// Keeps an integer exact if 64 bits can hold it.
Scalar scalar_of(nb::handle number);
std::optional<Scalar> scalar_if(const Number& number);

AxisSet axis_set(const Axes& axes);

}  // namespace treefold::python
