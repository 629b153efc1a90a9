// A thread that copies pieces of the result back from the device, and writes them, behind the work.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <thread>

#include "streaming/ring.hpp"
#include "streaming/schedule.hpp"
#include "streaming/team.hpp"

namespace treefold::cli {

// Takes elements of the result, in row-major order from number `first` on.
using ResultSink = std::function<void(std::int64_t first, std::string_view elements)>;

class Writer {
 public:
  // In a schedule that takes turns, only rank 0's sink is used.
  Writer(ResultSink sink, const Schedule& schedule, const Executor& executor, Team& team, Alarm& alarm);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { alarm_.dismiss(); }

  // `fill` must leave the result of that box of the input in a view on the executor's device, and wait.
  void write(const Box& input, const std::function<void(const AnyView&)>& fill);
  // On rank 0, writes what the others have had to write since the turns began.
  void end_turns();
  // Waits until all is written.
  void flush() { ring_.wait_until_emptied(pieces_); }

 private:
  void write_next();
  std::string_view fetch(Slot& slot) const;

  ResultSink sink_;
  const Problem& problem_;
  Dims result_shape_;
  bool sends_;
  Team& team_;
  Alarm& alarm_;
  Ring ring_;
  std::int64_t pieces_ = 0;
  std::jthread thread_;
};

}  // namespace treefold::cli
