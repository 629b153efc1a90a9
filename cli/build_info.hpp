// What the build system knows about this binary.
#pragma once

#include <string>
#include <string_view>

namespace treefold::cli {

std::string_view version();

// The library can only say that it was built without CUDA. This adds why, if the builder left a reason.
std::string with_build_note(std::string_view device, std::string why_absent);

}  // namespace treefold::cli
