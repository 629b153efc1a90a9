#include "streaming/mpi.hpp"

#include <cstdlib>

#include "io/interruption.hpp"
#include "io/output.hpp"
#include "status.hpp"
#include "treefold/mpi/channel.hpp"

namespace treefold::cli {
namespace {

// Once a message has gone astray the ranks cannot agree on anything, so MPI must end them all.
template <class Call>
auto or_abort(const Call& call) {
  try {
    return call();
  } catch (const std::exception& error) {
    tidy_up();
    tell(message_of(error));
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(Status::failed));
    std::_Exit(static_cast<int>(Status::failed));  // if even that failed
  }
}

class World final : public detail::ranks::Channel {
 public:
  World() : channel_(MPI_COMM_WORLD) {}
  ~World() override {
    if (MPI_Finalize() == MPI_SUCCESS) return;
    tell("MPI_Finalize failed");
    std::_Exit(static_cast<int>(Status::failed));
  }

  [[nodiscard]] int rank() const override { return channel_.rank(); }
  [[nodiscard]] int size() const override { return channel_.size(); }
  std::vector<std::byte> exchange(std::span<const std::byte> message, int to, int from) override {
    return or_abort([&] { return channel_.exchange(message, to, from); });
  }

 private:
  detail::MpiChannel channel_;
};

}  // namespace

std::unique_ptr<detail::ranks::Channel> start_mpi() {
  int support = MPI_THREAD_SINGLE;
  if (MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &support) != MPI_SUCCESS)
    fail("--mpi: MPI_Init_thread failed");
  return or_abort([&] {
    if (support < MPI_THREAD_FUNNELED) fail("--mpi: this MPI does not allow a process to have threads");
    detail::check_mpi(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN), "MPI_Comm_set_errhandler");
    return std::make_unique<World>();
  });
}

}  // namespace treefold::cli
