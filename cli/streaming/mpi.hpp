// The command's only tie to MPI.
#pragma once

#include <memory>

#include "treefold/ranks.hpp"

namespace treefold::cli {

// Starts MPI, which ends when the channel is destroyed. Throws in a build without it.
std::unique_ptr<detail::ranks::Channel> start_mpi();

}  // namespace treefold::cli
