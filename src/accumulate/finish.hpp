// What an accumulator gives once it has the rows from 0 on.
#pragma once

#include <string_view>

#include "accumulate/progress.hpp"

namespace treefold::detail {

// `out` is on the executor's device or, if it says so, on the host.
void write_result(std::string_view call, const Progress& progress, const Executor& executor,
                  const AnyView& out);

// The type of the mean that comes before a variance of type `out`.
DType first_pass_dtype(DType in, DType out);

// Starts a variance from the progress of a mean.
Progress second_pass_of(std::string_view call, const Progress& mean, Op op, const SecondPassOptions& options);

}  // namespace treefold::detail
