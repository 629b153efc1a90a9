// What the machine announces. It judges nothing: each kind of finding has a listener.
#pragma once

#include <span>

#include "machine/op.hpp"
#include "machine/operation.hpp"
#include "machine/region.hpp"

namespace treefold::check {

class Block;

// Of shared or global memory, by some lanes of one instruction. A read is announced before it happens and a
// write after.
struct Access {
  enum class Kind : std::uint8_t {
    read,
    write,
    update,   // atomic, and announced a lane at a time
    incoming  // an asynchronous copy has begun to write
  };
  Kind kind;
  const Warp& warp;
  Site site;
  const MemoryForm& form;
  const Region& region;
  const Row& offsets;
  Lanes lanes;
  std::int64_t bytes;
  Lanes unchanged = 0;   // those that wrote what was there already
  Lanes first_ever = 0;  // those whose strong store was the first to their bytes of global memory
};

// A copy or a fill that the host asked for.
struct Transfer {
  const Operation& operation;
  const Precedence& precedence;
  const Region& region;
  std::uint64_t offset;
  std::int64_t bytes;
  bool writes;
};

// Where an asynchronous copy goes.
struct Delivery {
  Region* region;
  std::uint64_t offset;
  std::int64_t bytes;
};

struct FloatAddition {
  const Access& access;
  int lane;
  std::uint64_t offset;
  std::uint64_t before;
  std::uint64_t addend;
  const Computation& add;
};

// An access that was not made.
struct Stray {
  enum class Fault { outside, misaligned, read_only, bad_free };
  Fault fault;
  const Warp& warp;
  int lane;
  Site site;
  bool writes;
  std::uint64_t address;
  std::int64_t bytes;
  const Nameplate* near;  // or null
  std::int64_t offset;    // from its start
  bool freed;
};

// A copy or a fill that the runtime refused.
struct StrayTransfer {
  std::string_view call;
  const Trace& where;
  const Region* region;  // null if the host's memory was given for the device's
  std::int64_t offset;
  std::int64_t bytes;
};

struct Use {
  enum class Kind { branch, address, printed, stored_for_host, copied_to_host, left_in_memory };
  Kind kind;
  Site site = no_site;
  const Trace* call = nullptr;  // of the host
};

struct MaskFault {
  enum class Kind { caller_left_out, masks_differ, never_came };
  Kind kind;
  const Warp& warp;
  Site site;
  int lane;
  Lanes mask;
  int other_lane = 0;
  Lanes other_mask = 0;
  Site other_site = no_site;
};

struct RefusedLaunch {
  std::string_view kernel;
  const Trace& where;
  std::string_view error;
  std::string why;
  std::string mend;
};

class Listener {
 public:
  virtual ~Listener() = default;

  virtual void launch_started(const Operation& /*launch*/, const Precedence& /*precedence*/) {}
  virtual void launch_ended() {}  // in any way
  virtual void launch_refused(const RefusedLaunch& /*launch*/) {}
  virtual void refusal_seen() {}  // by the program: that of the last refused launch
  virtual void program_ended() {}
  virtual void block_started(const Block& /*block*/) {}
  virtual void region_dropped(const Region& /*region*/) {}

  virtual void accessed(const Access& /*access*/) {}
  virtual void transferred(const Transfer& /*transfer*/) {}
  virtual void delivered(const Warp& /*warp*/, int /*waiting_lane*/, const Delivery& /*delivery*/) {}
  virtual void floats_added(const FloatAddition& /*addition*/) {}
  virtual void strayed(const Stray& /*stray*/) {}
  virtual void transfer_strayed(const StrayTransfer& /*stray*/) {}
  virtual void undefined_used(const Origin& /*origin*/, const Use& /*use*/) {}

  virtual void fenced(const Warp& /*warp*/, Lanes /*lanes*/, const MemoryForm& /*form*/) {}
  virtual void awaited_earlier_launches(const Warp& /*warp*/) {}
  // Only __syncwarp promises to order memory. A shuffle or a vote does not.
  virtual void lanes_met(const Warp& /*warp*/, Lanes /*lanes*/, bool /*orders_memory*/) {}
  virtual void mask_broken(const MaskFault& /*fault*/) {}
  // Only for a barrier with a count, which a thread may pass without waiting.
  virtual void barrier_reached(const Warp& /*warp*/, Lanes /*lanes*/, int /*number*/) {}
  // `forced` if it never would have, and the machine opens it to see what else is wrong.
  virtual void barrier_opened(const Block& /*block*/, int /*number*/, bool /*forced*/) {}
  virtual void deadlocked(std::span<const Block* const> /*resident*/, std::int64_t /*unstarted*/) {}
  virtual void trapped(const Warp& /*warp*/, int /*lane*/, Site /*site*/, std::string_view /*assertion*/) {}
};

}  // namespace treefold::check
