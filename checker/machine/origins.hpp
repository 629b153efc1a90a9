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
  enum class Cause : std::uint8_t { unwritten_memory, unset_variable, absent_lane };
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
// Of a register that nothing has set. It gets a real origin from the first instruction that does not only
// move it.
inline constexpr OriginId not_yet_read = may_be_padding - 1;

inline OriginId without_flags(OriginId id) { return id & (may_be_padding - 1); }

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

  Origin& operator[](OriginId id) { return origins_[without_flags(id) - 1]; }

  // Which of two to blame for a value made of both: the first, or an earlier one from the same place.
  OriginId either(OriginId first, OriginId second) {
    if (first == 0 || (first & was_steered) != 0) return second;
    const bool is_earlier = without_flags(second) < without_flags(first) && (second & was_steered) == 0;
    return is_earlier && (*this)[first].site == (*this)[second].site ? second : first;
  }

 private:
  static constexpr std::size_t most_told_apart = 1 << 20;

  std::vector<Origin> origins_;
  std::unordered_map<Site, OriginId> first_of_site_;
};

}  // namespace treefold::check
