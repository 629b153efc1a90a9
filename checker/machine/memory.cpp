#include "machine/memory.hpp"

#include <sys/mman.h>

#include "machine/stop.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

constexpr std::uint64_t gap = 16 << 20;  // between regions
constexpr std::uint64_t host_gap = 1 << 16;
constexpr std::size_t widely_spaced = 100'000;  // and the rest are closer, so that the addresses last
constexpr std::uint64_t last_device_address = 0x5000'0000'0000;  // the program itself lies above

std::uint64_t rounded_up(std::int64_t bytes, std::uint64_t step) {
  return (static_cast<std::uint64_t>(bytes) + step - 1) / step * step;
}

void* map_pages(void* address, std::uint64_t bytes, int protection, int flags) {
  void* pages = mmap(address, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return pages;
}

std::uint64_t size_of(const Region& region) { return static_cast<std::uint64_t>(region.nameplate().bytes); }

}  // namespace

Region& Memory::enter(Region region) {
  Region& kept = regions_.emplace_back(std::move(region));
  by_base_[kept.base()] = &kept;
  return kept;
}

Region& Memory::allocate(Nameplate nameplate) {
  const std::int64_t bytes = nameplate.bytes;
  charge(bytes + bookkeeping_bytes);
  allocated_ += bytes;
  Nameplate& kept = keep(std::move(nameplate));
  if (kept.storage == Storage::managed || kept.storage == Storage::pinned)
    return enter(
        {kept, map_pages(nullptr, rounded_up(bytes, host_gap) + host_gap, PROT_READ | PROT_WRITE, 0)});
  Region& region = enter({kept, next_address_, bytes});
  const std::uint64_t step = regions_.size() < widely_spaced ? gap : host_gap;
  next_address_ += rounded_up(bytes, step) + step;
  if (next_address_ > last_device_address)
    throw Stop{{}, "the program has allocated more than 48 TiB in all"};
  if (kept.storage == Storage::constant) region.define(0, bytes);
  return region;
}

Region& Memory::adopt(Nameplate nameplate, void* memory) {
  Region& region = enter({keep(std::move(nameplate)), memory});
  adopted_.insert(&region);
  return region;
}

void Memory::free(Region& region, Trace where) {
  if (adopted_.erase(&region) != 0) {
    by_base_.erase(region.base());
  } else {
    charge(-region.bytes());
    allocated_ -= region.bytes();
    if (region.host_reaches())
      map_pages(region.data(), rounded_up(region.bytes(), host_gap) + host_gap, PROT_NONE, MAP_FIXED);
  }
  region.nameplate().freed = std::move(where);
  region.release();
}

Region* Memory::find(std::uint64_t address) const {
  const auto after = by_base_.upper_bound(address);
  if (after == by_base_.begin()) return nullptr;
  Region* region = std::prev(after)->second;
  return address - region->base() < size_of(*region) ? region : nullptr;
}

const Region* Memory::nearest(std::uint64_t address) const {
  if (const Region* region = find(address)) return region;
  const auto after = by_base_.upper_bound(address);
  const Region* best = nullptr;
  std::uint64_t distance = address >= first_device_address && address < next_address_ + gap ? gap : host_gap;
  if (after != by_base_.end() && after->first - address < distance) {
    best = after->second;
    distance = after->first - address;
  } else if (address < first_device_address && after != by_base_.end() && after->first - address < gap) {
    return after->second;
  }
  if (after == by_base_.begin()) return best;
  const Region* before = std::prev(after)->second;
  return address - before->base() - size_of(*before) < distance ? before : best;
}

void Memory::charge(std::int64_t bytes) {
  if (bytes > limit_ - charged_) {
    throw Stop{{},
               join("the program's device memory and the records of its accesses need more than ",
                    limit_ >> 20, " MiB; use a smaller input, or raise --memory")};
  }
  charged_ += bytes;
}

}  // namespace treefold::check
