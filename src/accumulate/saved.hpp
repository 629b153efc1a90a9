// An accumulator's state as bytes. docs/streams.md gives the format, which every later release must read.
#pragma once

#include "accumulate/progress.hpp"

namespace treefold::detail {

void write_progress(const Progress& progress, ByteWriter& writer);
Progress read_progress(ByteReader& reader);

}  // namespace treefold::detail
