// The calls of mpi.hpp, over any way of passing messages. So the library itself links to no MPI.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "treefold/accumulator.hpp"
#include "treefold/dot.hpp"

namespace treefold {

namespace mpi {

struct Merged {
  Accumulator before;  // the rows before this rank's: it can scan this rank's next
  Accumulator whole;
};

}  // namespace mpi

namespace detail::ranks {

inline constexpr int nobody = -1;

class Channel {
 public:
  Channel() = default;
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  // Sends one message and receives one, both at once. Either rank may be `nobody`.
  virtual std::vector<std::byte> exchange(std::span<const std::byte> message, int to, int from) = 0;
};

// The first exchange of each of these is of one form, so ranks that make different calls get an error too.
void together(Channel& channel, const std::function<void()>& work);
void check_same(Channel& channel, std::string_view text);
mpi::Merged merge(Channel& channel, const Accumulator& own);
void allreduce(Channel& channel, const Executor& executor, const AnyConstView& in, const AnyView& out, Op op,
               const ReduceOptions& options);
void scan(Channel& channel, const Executor& executor, const AnyConstView& in, const AnyView& out, Op op,
          const ScanOptions& options);
void dot(Channel& channel, const Executor& executor, const AnyConstView& x, const AnyConstView& y,
         const AnyView& out, const DotOptions& options);

}  // namespace detail::ranks
}  // namespace treefold
