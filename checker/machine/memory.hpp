// The device's address space. Regions lie far apart and no address is used twice, so a stray access shows.
// The host cannot reach those of the device, as on a real one.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "machine/region.hpp"

namespace treefold::check {

// Each is 4 GiB. Only a shared address has a short form, which is its offset in the window.
inline constexpr std::uint64_t shared_window = 0x1000'0000'0000;
inline constexpr std::uint64_t stack_window = 0x1100'0000'0000;
inline constexpr std::uint64_t parameter_window = 0x1200'0000'0000;
inline constexpr std::uint64_t function_window = 0x1300'0000'0000;
constexpr bool is_in(std::uint64_t window, std::uint64_t address) { return address >> 32 == window >> 32; }

// Within the shared window.
inline constexpr std::uint32_t reserved_shared_start = 0x400;  // for cooperative groups
inline constexpr std::uint32_t reserved_shared_bytes = 1024;
inline constexpr std::uint32_t dynamic_shared_start = 0x8'0000;
inline constexpr std::uint32_t static_shared_start = 0x10'0000;

// Roughly what is kept for good of each allocation, launch and copy.
inline constexpr std::int64_t bookkeeping_bytes = 400;

class Memory {
 public:
  explicit Memory(std::int64_t limit) : limit_(limit) {}

  // Throws Stop past the limit. Only constant memory and what the host reaches start defined.
  Region& allocate(Nameplate nameplate);
  // Makes the program's own memory reachable from the device.
  Region& adopt(Nameplate nameplate, void* memory);
  void free(Region& region, Trace where);

  // The region that holds the address, or did before it was freed, or null.
  [[nodiscard]] Region* find(std::uint64_t address) const;
  // The one that a stray address was probably meant for, or null.
  [[nodiscard]] const Region* nearest(std::uint64_t address) const;
  [[nodiscard]] const std::map<std::uint64_t, Region*>& regions() const { return by_base_; }

  [[nodiscard]] bool is_adopted(const Region& region) const { return adopted_.contains(&region); }

  Nameplate& keep(Nameplate nameplate) { return nameplates_.emplace_back(std::move(nameplate)); }

  // Counts bytes against the limit, or gives them back if negative. Throws Stop past it.
  void charge(std::int64_t bytes);
  [[nodiscard]] std::int64_t allocated() const { return allocated_; }

 private:
  Region& enter(Region region);

  static constexpr std::uint64_t first_device_address = 0x2000'0000'0000;

  std::int64_t limit_;
  std::int64_t charged_ = 0;
  std::int64_t allocated_ = 0;
  std::uint64_t next_address_ = first_device_address;
  std::deque<Nameplate> nameplates_;
  std::deque<Region> regions_;
  std::map<std::uint64_t, Region*> by_base_;
  std::set<const Region*> adopted_;
};

}  // namespace treefold::check
