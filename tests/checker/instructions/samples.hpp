// Operands for a form, and the checker's results for them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "forms.hpp"

namespace treefold::check::test {

using Column = std::vector<std::uint64_t>;  // one operand of every sample
using Columns = std::vector<Column>;

// Edge values in every pairing, then random ones that favour ties and cancellation; a lone input of 16 bits
// takes every value. The bits past each type's width are noise. They are the same on every host, and changing
// them means recording the digests again.
const Columns& samples_for(const Form& form);

// Cut to the outputs' widths.
Columns compute(const Form& form, const Columns& inputs);

// The inputs or outputs of one sample, in hexadecimal.
std::string describe(const std::vector<Operand>& operands, const Columns& columns, std::size_t sample);

}  // namespace treefold::check::test
