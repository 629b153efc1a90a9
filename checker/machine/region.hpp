// One allocation or variable: its bytes, and which of their bits are defined.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include "machine/origins.hpp"
#include "machine/zeroed.hpp"
#include "report/finding.hpp"

namespace treefold::check {

enum class Storage : std::uint8_t { device, managed, pinned, constant, parameters, shared, stack };

// What messages say of a region. It outlives the region.
struct Nameplate {
  Storage storage;
  std::string name;  // as "shared 'cell'"
  std::int64_t bytes;
  Trace made{};
  Trace freed{};
};

class Region {
 public:
  // With its own bytes, which are zeros and undefined.
  Region(Nameplate& nameplate, std::uint64_t base, std::int64_t bytes);
  // Over memory that the host can reach as well, at the same address. It is defined.
  Region(Nameplate& nameplate, void* memory);

  [[nodiscard]] Nameplate& nameplate() const { return *nameplate_; }
  [[nodiscard]] Storage storage() const { return nameplate_->storage; }
  [[nodiscard]] bool is_read_only() const {
    return storage() == Storage::constant || storage() == Storage::parameters;
  }
  [[nodiscard]] bool host_reaches() const {
    return storage() == Storage::managed || storage() == Storage::pinned;
  }
  [[nodiscard]] bool is_freed() const { return data_ == nullptr; }
  [[nodiscard]] std::uint64_t base() const { return base_; }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }  // 0 once it is freed
  [[nodiscard]] std::uint8_t* data() const { return data_; }
  [[nodiscard]] bool holds(std::uint64_t address, std::uint64_t count) const {
    const auto size = static_cast<std::uint64_t>(bytes_);
    return address - base_ < size && count <= size - (address - base_);
  }

  // These take at most 8 bytes. Memory that nothing has written has a taint with no origin.
  [[nodiscard]] std::uint64_t read(std::uint64_t offset, int count) const;
  void write(std::uint64_t offset, int count, std::uint64_t bits);
  [[nodiscard]] Taint taint(std::uint64_t offset, int count) const;
  void set_taint(std::uint64_t offset, int count, Taint taint);

  [[nodiscard]] bool is_all_defined() const { return !defined_ && !poisoned_; }
  [[nodiscard]] bool has_origins() const { return origins_ != nullptr; }
  // A 1 for each defined bit, or null.
  [[nodiscard]] std::uint8_t* defined_bits() const { return defined_.get(); }
  void define(std::uint64_t offset, std::int64_t count);
  void undefine(std::uint64_t offset, std::int64_t count);
  void undefine_all();
  // The host's writes cannot be seen, so memory that it reaches starts as a pattern that stands for
  // unwritten.
  void poison();

  // The bytes and their taints.
  void copy_from(const Region& source, std::uint64_t source_offset, std::uint64_t offset, std::int64_t count);
  void grow(std::int64_t bytes);
  void release();

 private:
  [[nodiscard]] bool is_poison(std::uint64_t offset) const;
  void keep_defined_bits();

  Nameplate* nameplate_;
  std::uint64_t base_;
  std::int64_t bytes_;
  Zeroed<std::uint8_t> owned_;
  std::uint8_t* data_;
  Zeroed<std::uint8_t> defined_;
  Zeroed<OriginId> origins_;  // one for each byte
  bool poisoned_ = false;
};

}  // namespace treefold::check
