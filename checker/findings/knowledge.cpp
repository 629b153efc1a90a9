#include "findings/knowledge.hpp"

#include <bit>

namespace treefold::check {

struct Knowledge::Node {
  std::uint64_t prefix;  // a leaf's is its key
  std::uint64_t bit;     // that tells the children apart, or 0 for a leaf
  Time time;
  std::shared_ptr<const Node> low;
  std::shared_ptr<const Node> high;
};

namespace {

using Node = Knowledge::Node;
using Tree = std::shared_ptr<const Node>;

std::uint64_t above(std::uint64_t key, std::uint64_t bit) { return key & ~(bit | (bit - 1)); }

Tree with_children(const Tree& tree, Tree low, Tree high) {
  if (low == tree->low && high == tree->high) return tree;
  return std::make_shared<const Node>(Node{tree->prefix, tree->bit, 0, std::move(low), std::move(high)});
}

bool contains_prefix(const Tree& outer, const Tree& inner) {
  return outer->bit > inner->bit && above(inner->prefix, outer->bit) == outer->prefix;
}

Tree merged(const Tree& a, const Tree& b) {
  if (!a || a == b) return b;
  if (!b) return a;
  if (a->bit == b->bit && a->prefix == b->prefix) {
    if (a->bit == 0) return a->time > b->time ? a : b;
    Tree low = merged(a->low, b->low);
    Tree high = merged(a->high, b->high);
    const bool is_b = low == b->low && high == b->high;
    return with_children(is_b ? b : a, std::move(low), std::move(high));
  }
  if (contains_prefix(a, b))
    return (b->prefix & a->bit) != 0 ? with_children(a, a->low, merged(a->high, b))
                                     : with_children(a, merged(a->low, b), a->high);
  if (contains_prefix(b, a))
    return (a->prefix & b->bit) != 0 ? with_children(b, b->low, merged(a, b->high))
                                     : with_children(b, merged(a, b->low), b->high);
  const std::uint64_t bit = std::bit_floor(a->prefix ^ b->prefix);
  const bool a_is_high = (a->prefix & bit) != 0;
  return std::make_shared<const Node>(
      Node{above(a->prefix, bit), bit, 0, a_is_high ? b : a, a_is_high ? a : b});
}

}  // namespace

Knowledge::Knowledge(std::uint64_t key, Time time)
    : root_(std::make_shared<const Node>(Node{key, 0, time, {}, {}})) {}

Time Knowledge::operator[](std::uint64_t key) const {
  const Node* node = root_.get();
  while (node != nullptr && node->bit != 0) node = ((key & node->bit) != 0 ? node->high : node->low).get();
  return node != nullptr && node->prefix == key ? node->time : 0;
}

Knowledge& Knowledge::operator|=(const Knowledge& other) {
  if (other.root_ && other.root_ != root_) root_ = merged(root_, other.root_);
  return *this;
}

}  // namespace treefold::check
