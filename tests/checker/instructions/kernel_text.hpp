#pragma once

#include <span>
#include <string>

#include "forms.hpp"

namespace treefold::check::test {

// A PTX module for sm_90 in which the kernel "form_N" applies the Nth form to one sample for each thread. Its
// parameter points to a column of 64-bit words for each input, and then one for each output.
std::string module_text(std::span<const Form> forms);

}  // namespace treefold::check::test
