// The built-in operators' kernels. Each family is instantiated in a file of its own.
#pragma once

#include "builtin.hpp"

namespace treefold::detail::gpu {

template <Family family>
void reduce_builtin(const Backend& backend, const Job& job, const Lines& lines);

template <Family family>
void scan_builtin(const Backend& backend, const Job& job, const Lines& lines, ScanKind kind);

}  // namespace treefold::detail::gpu
