// A vector clock: for each of any number of keys, the latest time that is known to be past. It is a
// persistent Patricia tree (Okasaki and Gill, "Fast mergeable integer maps"), so a copy is free, and a merge
// costs only as much as the two differ. With flat vectors, a lock or a ticket would take time quadratic in
// the threads.
#pragma once

#include <cstdint>
#include <memory>

namespace treefold::check {

using Time = std::uint32_t;

class Knowledge {
 public:
  Knowledge() = default;
  Knowledge(std::uint64_t key, Time time);

  [[nodiscard]] bool empty() const { return !root_; }
  // 0 if the key is absent.
  [[nodiscard]] Time operator[](std::uint64_t key) const;
  // Where the two agree, the result shares the other's nodes.
  Knowledge& operator|=(const Knowledge& other);
  // True only if they are equal, but not whenever they are.
  [[nodiscard]] bool is_same_as(const Knowledge& other) const { return root_ == other.root_; }

  struct Node;

 private:
  std::shared_ptr<const Node> root_;
};

}  // namespace treefold::check
