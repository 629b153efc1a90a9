#include "status.hpp"
#include "streaming/mpi.hpp"

namespace treefold::cli {

std::unique_ptr<detail::ranks::Channel> start_mpi() {
  fail("--mpi: this build has no MPI; install one, such as libopenmpi-dev, and build with -DTREEFOLD_MPI=ON");
}

}  // namespace treefold::cli
