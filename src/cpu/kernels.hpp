// The built-in operators' kernels, as the back end calls them. The files in kernels/ define them, and are
// compiled once for each instruction set.
#pragma once

#include "backend.hpp"
#include "builtin.hpp"
#include "treefold/executor.hpp"

namespace treefold::detail::cpu {

template <InstructionSet set, Family family>
void reduce_builtin(const Job& job, const Lines& lines, int threads);

template <InstructionSet set, Family family>
void scan_builtin(const Job& job, const Lines& lines, ScanKind kind, int threads);

template <InstructionSet set, Family family>
void reduce_builtin(const Job& job, const Segments& segments, int threads);

template <InstructionSet set, Family family>
void scan_builtin(const Job& job, const Segments& segments, ScanKind kind, int threads);

template <InstructionSet set>
void axpby_builtin(const Axpby& call, int threads);

}  // namespace treefold::detail::cpu
