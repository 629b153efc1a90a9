// Values that mean nothing, and where they came from. Such a value is a fault only once it is used, so it is
// followed through registers and memory, bit by bit.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "arithmetic/lanes.hpp"
#include "machine/identities.hpp"

namespace treefold::check {

struct Nameplate;

struct Origin {
  enum class Cause : std::uint8_t { unwritten_memory, absent_lane };
  Cause cause;
  Site site;
  ThreadId thread;
  const Nameplate* memory = nullptr;
  std::int64_t offset = 0;
  int source_lane = 0;
  Lanes mask = 0;
  Site stored_at = no_site;  // in global memory
};

// An index, under flags that say what has become of the value. 0 is none.
using OriginId = std::uint32_t;
inline constexpr OriginId was_computed = 1U << 31;  // and not only copied
inline constexpr OriginId was_steered = 1U << 30;   // it only follows from a branch on the undefined value
inline constexpr OriginId may_be_padding = 1U << 29;

struct Taint {
  std::uint64_t bits = 0;  // those that are undefined
  OriginId origin = 0;
  explicit operator bool() const { return bits != 0; }
};

inline Taint steered_by(OriginId origin) { return {~std::uint64_t{0}, origin | was_computed | was_steered}; }

// Whether a kernel's undefined value is a fault once the host has it. Padding never begins an 8-byte word.
inline bool is_result(Taint taint, std::uint64_t offset) {
  return taint && taint.origin != 0 &&
         ((taint.origin & may_be_padding) == 0 || (offset % 8 == 0 && (taint.bits & 0xff) != 0));
}

class Origins {
 public:
  // Discarded values can be countless, so in the end each site's first stands for the rest.
  OriginId add(const Origin& origin) {
    const auto next = static_cast<OriginId>(origins_.size() + 1);
    const OriginId first = first_of_site_.try_emplace(origin.site, next).first->second;
    if (first != next && origins_.size() >= most_told_apart) return first;
    origins_.push_back(origin);
    return next;
  }

  Origin& operator[](OriginId id) { return origins_[(id & (may_be_padding - 1)) - 1]; }

 private:
  static constexpr std::size_t most_told_apart = 1 << 20;

  std::vector<Origin> origins_;
  std::unordered_map<Site, OriginId> first_of_site_;
};

}  // namespace treefold::check
