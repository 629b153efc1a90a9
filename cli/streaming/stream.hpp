// Reduces or scans a .npy file chunk by chunk.
//
//   Problem -> Plan -> Schedule -> Reader => Worker => Writer -> Delivery
//
// Each => is a ring of buffers between threads, so reading, copying, computing and writing overlap.
#pragma once

#include "computation.hpp"
#include "formats/destination.hpp"
#include "formats/files.hpp"
#include "placement.hpp"
#include "streaming/options.hpp"
#include "streaming/team.hpp"

namespace treefold::cli {

struct Stream {
  const Source& source;
  Input& input;             // read up to its first element
  const NpyHeader& header;  // of an array that is not empty
  const Computation& computation;
  const Placement& placement;
  const Executor& executor;
  const Target& target;
  const Destination* destination;  // on rank 0 alone
  Budget budget;
};

// All ranks must call this.
void run_stream(const Stream& stream, Team& team);

}  // namespace treefold::cli
