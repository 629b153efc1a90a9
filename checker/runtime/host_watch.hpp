// Finds host code that touches managed or pinned memory before the kernel or copy that writes it is known to
// be over. All work here ends at once, which would hide that. So such memory is made unreachable until the
// host waits, and the fault of reaching it is caught.
#pragma once

#include "findings/findings.hpp"
#include "runtime/streams.hpp"

namespace treefold::check {

class HostWatch : public Listener {
 public:
  HostWatch(const Machine& machine, const Streams& streams, Findings& findings)
      : machine_(machine), streams_(streams), findings_(findings) {}

  void launch_started(const Operation& launch, const Precedence& precedence) override;
  void accessed(const Access& access) override;
  void transferred(const Transfer& transfer) override;
  void region_dropped(const Region& region) override { watched_.erase(&region); }

  // At the start of each call of the runtime, and at its end.
  void lift();
  void guard();
  // Returns whether the address was guarded. It can then be reached.
  bool admit(std::uint64_t address, const Trace& where);

 private:
  struct Watched {
    Zeroed<Serial> writers;                          // the last of each word
    std::map<std::size_t, const Operation*> latest;  // to write it, by stream
    bool is_guarded = false;
  };

  void note_write(const Region& region, const Operation& operation, Serial writer, std::uint64_t offset,
                  std::int64_t bytes);

  const Machine& machine_;
  const Streams& streams_;
  Findings& findings_;
  const Operation* launch_ = nullptr;
  std::map<const Region*, Watched> watched_;
  Serial signalled_ = 0;  // up to here, the host may have learnt from a flag that work is done
};

}  // namespace treefold::check
