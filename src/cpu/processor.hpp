// What this processor is and can do.
#pragma once

#include <string>

#include "treefold/executor.hpp"

namespace treefold::detail::cpu {

// Turns `best` into a real instruction set. Throws if the processor or the build lacks the one asked for.
InstructionSet checked_instruction_set(InstructionSet wanted);

// Such as "AMD EPYC 7763, 16 threads, AVX2".
std::string describe_processor();

}  // namespace treefold::detail::cpu
