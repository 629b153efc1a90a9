#include "machine/region.hpp"

#include <algorithm>
#include <bit>

namespace treefold::check {
namespace {

static_assert(std::endian::native == std::endian::little, "as a GPU is");

// Next to nothing as a float or a double, so that a sum that includes it is still near the truth.
constexpr std::uint32_t poison_word = 0x807a5c3d;

template <class T>
void lengthen(Zeroed<T>& array, std::int64_t count, std::int64_t new_count) {
  if (!array) return;
  Zeroed<T> longer = zeroed<T>(new_count);
  std::copy_n(array.get(), count, longer.get());
  array = std::move(longer);
}

std::size_t size_of(std::int64_t count) { return static_cast<std::size_t>(count); }

}  // namespace

Region::Region(Nameplate& nameplate, std::uint64_t base, std::int64_t bytes)
    : nameplate_(&nameplate),
      base_(base),
      bytes_(bytes),
      owned_(zeroed<std::uint8_t>(bytes)),
      data_(owned_.get()),
      defined_(zeroed<std::uint8_t>(bytes)) {}

Region::Region(Nameplate& nameplate, void* memory)
    : nameplate_(&nameplate),
      base_(reinterpret_cast<std::uint64_t>(memory)),
      bytes_(nameplate.bytes),
      data_(static_cast<std::uint8_t*>(memory)) {}

std::uint64_t Region::read(std::uint64_t offset, int count) const {
  std::uint64_t bits = 0;
  std::memcpy(&bits, data_ + offset, size_of(count));
  return bits;
}

void Region::write(std::uint64_t offset, int count, std::uint64_t bits) {
  std::memcpy(data_ + offset, &bits, size_of(count));
}

// Data may hold the pattern by chance, but hardly twice in a row, or at an end.
bool Region::is_poison(std::uint64_t offset) const {
  const auto matches = [&](std::uint64_t word) {
    return !holds(base_ + word, 4) || read(word, 4) == poison_word;
  };
  const std::uint64_t word = offset / 4 * 4;
  return holds(base_ + word, 4) && matches(word) && (matches(word - 4) || matches(word + 4));
}

Taint Region::taint(std::uint64_t offset, int count) const {
  Taint taint;
  if (defined_) {
    std::memcpy(&taint.bits, &defined_[offset], size_of(count));
    taint.bits = ~taint.bits & low_bits(8 * count);
    if (taint && origins_)
      taint.origin = origins_[offset + static_cast<unsigned>(std::countr_zero(taint.bits)) / 8];
  } else if (poisoned_) {
    for (int byte = 0; byte < count; byte += 4)
      if (is_poison(offset + static_cast<unsigned>(byte)))
        taint.bits |= low_bits(8 * std::min(count, 4)) << 8 * byte;
  }
  return taint;
}

void Region::keep_defined_bits() {
  if (defined_) return;
  defined_ = zeroed<std::uint8_t>(bytes_);
  std::fill_n(defined_.get(), bytes_, 0xff);
}

void Region::set_taint(std::uint64_t offset, int count, Taint taint) {
  if (host_reaches() || (!taint && !defined_)) return;
  keep_defined_bits();
  const std::uint64_t defined = ~taint.bits;
  std::memcpy(&defined_[offset], &defined, size_of(count));
  if (!taint) return;
  if (!origins_) origins_ = zeroed<OriginId>(bytes_);
  std::fill_n(&origins_[offset], count, taint.origin);
}

void Region::define(std::uint64_t offset, std::int64_t count) {
  if (count == bytes_) {
    defined_.reset();
    origins_.reset();
  } else if (defined_) {
    std::fill_n(&defined_[offset], count, 0xff);
  }
}

void Region::undefine(std::uint64_t offset, std::int64_t count) {
  std::fill_n(data_ + offset, count, 0);
  keep_defined_bits();
  std::fill_n(&defined_[offset], count, 0);
  if (origins_) std::fill_n(&origins_[offset], count, 0);
}

void Region::undefine_all() {
  origins_.reset();
  undefine(0, bytes_);
}

void Region::poison() {
  for (std::uint64_t offset = 0; holds(base_ + offset, 4); offset += 4) write(offset, 4, poison_word);
  poisoned_ = true;
}

void Region::copy_from(const Region& source, std::uint64_t source_offset, std::uint64_t offset,
                       std::int64_t count) {
  std::memmove(data_ + offset, source.data_ + source_offset, size_of(count));
  if (host_reaches()) return;
  if (!source.defined_) return define(offset, count);
  keep_defined_bits();
  std::memmove(&defined_[offset], &source.defined_[source_offset], size_of(count));
  if (source.origins_) {
    if (!origins_) origins_ = zeroed<OriginId>(bytes_);
    std::memmove(&origins_[offset], &source.origins_[source_offset], size_of(count) * sizeof(OriginId));
  } else if (origins_) {
    std::fill_n(&origins_[offset], count, 0);
  }
}

void Region::grow(std::int64_t bytes) {
  lengthen(owned_, bytes_, bytes);
  lengthen(defined_, bytes_, bytes);
  lengthen(origins_, bytes_, bytes);
  data_ = owned_.get();
  if (defined_) std::fill(&defined_[size_of(bytes_)], &defined_[size_of(bytes)], 0xff);
  bytes_ = bytes;
}

void Region::release() {
  owned_.reset();
  defined_.reset();
  origins_.reset();
  data_ = nullptr;
  bytes_ = 0;
}

}  // namespace treefold::check
