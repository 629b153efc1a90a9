// The recent accesses to each part of a region. Plain and strong ones are kept apart, as are reads and
// writes, since they race with different things. Two of each are kept: the oldest that nothing is known to
// follow, and the latest. A page's parts are as large as the smallest access to it.
#pragma once

#include "findings/ordering.hpp"

namespace treefold::check {

struct Record {
  enum Flags : std::uint16_t {
    writes = 1,
    strong = 2,
    block_scoped = 4,
    atomic = 8,    // and not merely volatile
    watches = 16,  // as a flag is read
    incoming = 32,
    stored = 64,        // a read whose value is
    had_no_value = 128  // a strong write to global memory that nothing had set before the launch
  };

  Serial block;  // 0 if there is none
  Time time;
  Site site;
  std::uint16_t thread;
  std::uint16_t flags;

  [[nodiscard]] Stamp stamp() const { return {block, time, thread}; }
  [[nodiscard]] bool is(Flags flag) const { return (flags & flag) != 0; }
};

class History {
  static constexpr unsigned page_bits = 12;
  static constexpr std::uint64_t page_bytes = 1 << page_bits;
  static constexpr int coarsest = 4;

  struct Page {
    int shift = coarsest;  // from an offset to a part
    bool has_strong = false;
    std::array<Zeroed<Record>, 8> planes;
  };

 public:
  static constexpr std::size_t first_write = 0;
  static constexpr std::size_t first_read = 2;
  static constexpr std::size_t first_strong = 4;  // and from there, the same again
  static constexpr std::size_t planes = 8;

  static std::size_t first_plane_of(const Record& record) {
    return (record.is(Record::strong) ? first_strong : 0) +
           (record.is(Record::writes) ? first_write : first_read);
  }

  class Part {
   public:
    Part(History& history, Page& page, std::size_t index) : history_(history), page_(page), index_(index) {}

    // Null if there is none.
    [[nodiscard]] Record* find(std::size_t plane) const {
      Record* records = page_.planes[plane].get();
      return records != nullptr && records[index_].block != 0 ? records + index_ : nullptr;
    }
    void put(std::size_t plane, const Record& record) const {
      if (!page_.planes[plane]) page_.planes[plane] = history_.new_plane(page_.shift);
      page_.planes[plane][index_] = record;
      if (plane >= first_strong) page_.has_strong = true;
    }
    [[nodiscard]] bool may_have_strong() const { return page_.has_strong; }

    template <class Body>
    void for_each(const Body& body) const {
      for (std::size_t plane = 0; plane < planes; ++plane)
        if (Record* record = find(plane)) body(*record);
    }

   private:
    History& history_;
    Page& page_;
    std::size_t index_;
  };

  // Its records count against the memory's limit.
  History(Memory& memory, std::int64_t bytes)
      : memory_(memory),
        span_(std::min<std::int64_t>(bytes + 15, page_bytes)),
        pages_(static_cast<std::size_t>(bytes >> page_bits) + 1) {}
  History(const History&) = delete;
  History& operator=(const History&) = delete;
  ~History() { memory_.charge(-charged_); }

  // Calls `body(part, offset)`.
  template <class Body>
  void for_each_part(std::uint64_t offset, std::int64_t bytes, const Body& body) {
    const std::uint64_t end = offset + static_cast<std::uint64_t>(bytes);
    const int shift = std::countr_zero(offset | end | 1U << coarsest);
    while (offset < end) {
      Page& page = pages_[offset >> page_bits];
      if (page.shift > shift) refine(page, shift);
      body(Part(*this, page, offset % page_bytes >> page.shift), offset);
      offset += 1U << page.shift;
    }
  }

 private:
  Zeroed<Record> new_plane(int shift);
  void refine(Page& page, int shift);

  Memory& memory_;
  std::int64_t span_;  // the bytes of a page that can be reached
  std::vector<Page> pages_;
  std::int64_t charged_ = 0;
};

}  // namespace treefold::check
