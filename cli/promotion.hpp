// The type that two types meet in.
#pragma once

#include "treefold/core/dtype.hpp"

namespace treefold::cli {

// As numpy.promote_types. bfloat16 goes as float16 does, and the two meet in float32.
DType promoted(DType a, DType b);

}  // namespace treefold::cli
