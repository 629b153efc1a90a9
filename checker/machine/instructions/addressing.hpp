// What the instructions that reach memory share: their modifiers, and finding the bytes.
#pragma once

#include "machine/block.hpp"
#include "machine/decoder.hpp"

namespace treefold::check {

Space take_space(Mnemonic& mnemonic);
// Sets the strength and the order if one is named, and the scope if that is.
void take_ordering(Mnemonic& mnemonic, MemoryForm& form);
// The type and the vector's length.
void take_elements(Decoder& decoder, MemoryForm& form);
void take_cache_hints(Mnemonic& mnemonic);

// One operand of an instruction that says where.
struct Pointer {
  Slot slot;
  std::uint64_t offset;
  Space space;
  std::int64_t bytes;
  std::int64_t alignment;
  bool writes;
};

inline Pointer pointer_of(const Op& op, bool writes) {
  return {op.in[0], op.offset, op.form.space, op.form.bytes(), op.form.bytes(), writes};
}

// Deals lanes out to the regions that they point to, a region at a time. It announces those that stray.
class Targets {
 public:
  Targets(Warp& warp, const Op& op, const Pointer& pointer, Lanes lanes);

  // Moves to the next region, if there is one.
  bool next();

  [[nodiscard]] Region& region() const { return *region_; }
  [[nodiscard]] Lanes lanes() const { return lanes_; }
  [[nodiscard]] const Row& offsets() const { return offsets_; }
  [[nodiscard]] Lanes strays() const { return strays_; }
  // A lane whose address only follows from a branch on an undefined value may read; what it gets is
  // undefined.
  [[nodiscard]] Lanes doubtful() const { return doubtful_; }
  [[nodiscard]] OriginId doubt(int lane) const { return doubts_[static_cast<std::size_t>(lane)]; }

  [[nodiscard]] Access access(Access::Kind kind, const MemoryForm& form) const {
    return {kind, warp_, warp_.site(), form, *region_, offsets_, lanes_, pointer_.bytes};
  }
  // Unless the memory is the thread's own, or cannot be written.
  void announce(const Access& access) const;

 private:
  void check_taints();
  Region* region_of(std::uint64_t address);
  void stray(int lane, const Region* region);

  Warp& warp_;
  const Op& op_;
  Pointer pointer_;
  Row addresses_;
  Lanes left_;
  Lanes strays_ = 0;
  Lanes doubtful_ = 0;
  std::array<OriginId, warp_size> doubts_;

  Region* region_ = nullptr;
  Lanes lanes_ = 0;
  Row offsets_;
};

// Memory that nothing has written gets its origin here.
Taint read_taint(Warp& warp, int lane, const Region& region, std::uint64_t offset, int bytes);
// An undefined value in global memory is a fault once the host can see it.
void write_taint(Warp& warp, Region& region, std::uint64_t offset, int bytes, Taint taint, bool part_of_copy);

}  // namespace treefold::check
