// Streams, events and graphs. All work runs as soon as it is queued; these keep track of what a GPU would
// have ordered, so that the rest can be reported.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "runtime/abi.hpp"

namespace treefold::check {

struct Stream;
using Work = std::function<void(Stream&)>;

struct Graph {
  std::uint64_t id = 0;
  std::vector<Work> work{};
  std::vector<std::shared_ptr<void>> user_objects{};
};

struct Stream {
  std::size_t index;
  bool blocks_with_legacy;
  StreamClock clock{};
  // The operation before its last, if the last was a kernel that lets the next overlap it.
  std::optional<Serial> before_last_kernel{};
  Graph* capture = nullptr;
};

struct Event {
  StreamClock clock;
  Graph* capture = nullptr;
  std::int64_t instructions = -1;  // when it was recorded
};

class Streams {
 public:
  Streams() { make(true); }

  Stream& make(bool blocks_with_legacy);
  void destroy(const void* handle);
  [[nodiscard]] bool has(const void* handle) const;
  // Throws Status.
  Stream& of(const void* handle);

  // Runs it now, or else adds it to the graph that is being captured.
  void enqueue(const void* handle, Work work);
  // Notes the operation as the stream's latest.
  Precedence place(Stream& stream, const Operation& operation, bool may_start_early);

  void record(Stream& stream, Event& event);
  void wait(Stream& stream, const Event& event);
  void end_capture(const Graph* graph);

  // The host has waited for these.
  void finish(const StreamClock& clock);
  void finish(Stream& stream);
  void finish_all() { host_ = latest_; }
  [[nodiscard]] const StreamClock& finished() const { return host_; }

 private:
  void catch_up(Stream& stream);
  [[nodiscard]] bool is_being_captured(const Graph* graph) const;

  std::map<const void*, std::unique_ptr<Stream>> streams_;
  Stream* legacy_ = nullptr;
  StreamClock latest_;
  StreamClock host_;
  StreamClock blocking_;  // what the legacy stream waits for
};

}  // namespace treefold::check
