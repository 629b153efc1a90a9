// The state behind the stand-in for CUDA's runtime, and its line to the command.
#pragma once

#include <chrono>
#include <mutex>

#include "findings/listeners.hpp"
#include "machine/grid.hpp"
#include "machine/stop.hpp"
#include "runtime/host_stack.hpp"
#include "runtime/host_watch.hpp"
#include "runtime/symbols.hpp"

namespace treefold::check {

class Runtime {
 public:
  // It is made by the first call, which comes from a static constructor, and is never destroyed.
  static Runtime& instance();

  void send(const Message& message) const;
  void send_findings();
  void send_progress();
  // Reports what can be known only at the end. It does nothing the second time.
  void end();
  [[noreturn]] void stop(Trace where, std::string reason);

  // A kernel whose launch failed was not checked, though the program dealt with the error.
  void note_refusal(const Kernel& kernel, Gap gap, bool is_returned);
  void note_refusal_seen();
  void note_launch(const Kernel& kernel, const Trace& where);
  // Undefined values that a kernel has stored there are results if the host gets them, or gets nothing at
  // all.
  void hand_to_host(const Region& region, std::uint64_t offset, std::int64_t bytes, const Trace& call);
  void free(Region& region, Trace where);

  const Settings settings;
  std::recursive_mutex mutex;
  Machine machine;
  Grid grid{machine};
  Symbols symbols{machine, settings};
  Streams streams;
  Findings findings;
  HostWatch host_watch{machine, streams, findings};
  Status sticky_error = Status::success;
  const Kernel* running = nullptr;
  bool host_has_results = false;

 private:
  struct Refused {
    Gap gap;
    bool is_returned;
    bool is_seen = false;
  };

  explicit Runtime(Settings given);
  void keep_leftovers(const Region& region);

  int channel_;
  int process_;
  bool has_ended_ = false;
  std::vector<ListenerPointer> listeners_;
  std::int64_t launches_ = 0;
  std::chrono::steady_clock::time_point last_progress_ = std::chrono::steady_clock::now();
  std::map<std::pair<const Kernel*, std::uint64_t>, Refused> refusals_;  // by the call too
  std::vector<OriginId> leftovers_;
};

inline thread_local Status last_error = Status::success;

// Runs a call of the API. The body may return or throw a Status.
Status serve_erased(const std::function<Status(Runtime&)>& body);

template <class Body>
Status serve(const Body& body) {
  return serve_erased([&](Runtime& runtime) {
    if constexpr (std::is_void_v<decltype(body(runtime))>) {
      body(runtime);
      return Status::success;
    } else {
      return body(runtime);
    }
  });
}

// Where a call puts its result. Throws Status if it is null.
template <class T>
T& result_at(T* pointer) {
  if (pointer == nullptr) fail(Status::invalid_value);
  return *pointer;
}

}  // namespace treefold::check
