// Arrays as text.
#pragma once

#include "array.hpp"
#include "io/descriptor.hpp"

namespace treefold::cli {

// A vector has one number to a line, and a matrix one row. With more axes, the matrices follow each other,
// parted by a blank line for each index before the last two that changes.
void write_text(const AnyBuffer& on_host, const Sink& sink);

}  // namespace treefold::cli
