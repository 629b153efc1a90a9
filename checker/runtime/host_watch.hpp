// Finds host code that races with a kernel or a copy, in managed or pinned memory. All work here ends at
// once, which would hide that. So until the host waits, the pages that the work wrote are made unreachable
// and those that it read are made read-only, and the faults are caught.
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
  // From the first byte that an operation reached to the last.
  struct Span {
    const Operation* operation;
    std::uint64_t start;
    std::uint64_t end;
  };
  struct Accesses {
    Zeroed<Serial> last;  // of each word
    std::vector<Span> pending;
  };
  struct Watched {
    Accesses reads;
    Accesses writes;
    bool is_guarded = false;
  };

  void note(const Region& region, bool writes, const Span& span, Serial serial);
  [[nodiscard]] bool is_known_over(const Operation& operation) const;
  void prune(std::vector<Span>& spans) const;
  void report(const Region& region, std::uint64_t offset, Serial serial, bool work_writes,
              const Trace& where);

  const Machine& machine_;
  const Streams& streams_;
  Findings& findings_;
  const Operation* launch_ = nullptr;
  std::map<const Region*, Watched> watched_;
  Serial signalled_ = 0;  // up to here, the host may have learnt from a flag that work is done
};

}  // namespace treefold::check
