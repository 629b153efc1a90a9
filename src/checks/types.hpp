// Which types and initial values each operator takes.
#pragma once

#include <optional>
#include <string_view>

#include "backend.hpp"

namespace treefold::detail {

// Checks the operator, the pair of types and the initial value, and fills in the job.
Job checked_job(std::string_view call, Op op, const AnyConstView& in, const AnyView& out,
                const std::optional<Scalar>& initial);

constexpr bool finds_position(Op op) { return op == Op::argmin || op == Op::argmax; }
constexpr bool compares(Op op) { return op == Op::min || op == Op::max || finds_position(op); }

}  // namespace treefold::detail
