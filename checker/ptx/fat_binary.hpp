// Finds the PTX in what nvcc embeds in a program.
#pragma once

#include <string_view>

namespace treefold::check {

// `wrapper` is what __cudaRegisterFatBinary is given. The newest PTX that is no newer than the architecture
// is chosen, or else the oldest. Throws UnknownPtx if there is none, or if it is compressed.
std::string_view ptx_in(const void* wrapper, int architecture);

}  // namespace treefold::check
