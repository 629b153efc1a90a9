// Which types and numbers each operator takes. plan/job.hpp declares `checked_job`.
#pragma once

#include <string>
#include <string_view>

#include "treefold/plan/job.hpp"

namespace treefold::detail {

// The shortest that tells the value from any other.
std::string text_of(const Scalar& number);

// That the operator is known, and takes the options.
void check_operator(std::string_view call, Op op, const JobOptions& options);

// A float type takes any real number, rounded. An integer one takes only those that it holds exactly.
Scalar checked_number(std::string_view call, std::string_view argument, const Scalar& number, DType type);

// The same, converted to `type`.
Scalar converted_number(std::string_view call, std::string_view argument, const Scalar& number, DType type);

void check_has_scan(std::string_view call, Op op);

// That an input of a product can give results of type `out`.
void check_factor_type(std::string_view call, std::string_view argument, DType type, DType out);

}  // namespace treefold::detail
