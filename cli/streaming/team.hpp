// The processes that share a run: MPI's ranks, or this one alone.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "status.hpp"
#include "streaming/box.hpp"
#include "treefold/ranks.hpp"

namespace treefold::cli {

// All ranks must make the same calls, in the same order and from their main threads. Each call starts by
// asking whether any rank has failed, and that is where one that has meets the others.
class Team {
 public:
  using Receiver = std::function<void(const Box& box, std::string_view elements)>;

  // Gives `work` a team of all the ranks, or without `mpi` of one. If it throws on any rank, rank 0 tells why
  // and all return Status::failed.
  static Status run(bool mpi, const std::function<void(Team&)>& work);

  [[nodiscard]] int rank() const { return channel_ ? channel_->rank() : 0; }
  [[nodiscard]] int size() const { return channel_ ? channel_->size() : 1; }
  [[nodiscard]] bool leads() const { return rank() == 0; }

  // Returns only if every rank has come this far.
  void meet();
  // Every rank's text, in rank order.
  std::vector<std::string> gather(const std::string& own);
  // Throws on all ranks unless they have the same text. `what` is its name.
  void check_same(std::string_view what, const std::string& own);
  mpi::Merged merge(const Accumulator& own);

  // Between the first and the last of these the other ranks may send, and rank 0 then receives rank by rank.
  void begin_turns();
  void send_in_turn(const Box& box, std::string_view elements);
  void end_turns(const Receiver& receive);

 private:
  explicit Team(std::unique_ptr<detail::ranks::Channel> channel) : channel_(std::move(channel)) {}

  template <class Call>
  auto jointly(const Call& call);
  std::string share_failure(const std::string& message);
  void send(std::span<const std::byte> message, int to);
  std::vector<std::byte> receive_from(int from);

  std::unique_ptr<detail::ranks::Channel> channel_;
  bool all_know_of_failure_ = false;
  bool in_turns_ = false;
  int whose_turn_ = 0;
};

}  // namespace treefold::cli
