#include "findings/history.hpp"

namespace treefold::check {

Zeroed<Record> History::new_plane(int shift) {
  const std::int64_t bytes = (span_ >> shift) * std::int64_t{sizeof(Record)};
  memory_.charge(bytes);
  charged_ += bytes;
  return zeroed<Record>(span_ >> shift);
}

void History::refine(Page& page, int shift) {
  for (Zeroed<Record>& plane : page.planes) {
    if (!plane) continue;
    Zeroed<Record> finer = new_plane(shift);
    for (std::size_t part = 0; part < static_cast<std::size_t>(span_ >> shift); ++part)
      finer[part] = plane[part >> (page.shift - shift)];
    plane = std::move(finer);
    const std::int64_t freed = (span_ >> page.shift) * std::int64_t{sizeof(Record)};
    memory_.charge(-freed);
    charged_ -= freed;
  }
  page.shift = shift;
}

}  // namespace treefold::check
