// Refuses what a device cannot compute with the bits of every other.
#pragma once

#include "opencl/facts.hpp"
#include "treefold/core/axpby.hpp"
#include "treefold/plan/job.hpp"

namespace treefold::detail::opencl {

enum class DifferentBits : bool { refused, accepted };

// Throws, naming the operation, the device and what it lacks.
void check_contract(const DeviceFacts& device, DifferentBits different_bits, const Job& job);
void check_contract(const DeviceFacts& device, DifferentBits different_bits, const Axpby& call);

// As `working_dtype`, but a count reads its elements as truths, and so needs no floats.
DType working_type(const Job& job);

}  // namespace treefold::detail::opencl
