#pragma once

#include <cstdint>

#include "forms.hpp"

namespace treefold::check::test {

// Whether two results of an approximate form differ by no more than the error that PTX allows, and one
// rounding. `input` is the first.
bool are_close(const Form& form, std::uint64_t input, std::uint64_t ours, std::uint64_t theirs);

}  // namespace treefold::check::test
