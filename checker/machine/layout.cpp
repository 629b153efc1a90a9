#include "machine/layout.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "machine/instructions/families.hpp"

namespace treefold::check {
namespace {

struct BasicBlock {
  std::size_t start;
  std::size_t end = 0;
  std::vector<std::size_t> successors{};
  std::vector<std::size_t> predecessors{};
  std::size_t rank = 0;  // in reverse postorder
  bool placed = false;
};
using Blocks = std::vector<BasicBlock>;

Blocks blocks_of(const std::vector<Op>& code) {
  const std::vector<bool> starts = block_starts(code);
  Blocks blocks;
  std::vector<std::size_t> block_at(code.size());
  for (std::size_t pc = 0; pc < code.size(); ++pc) {
    if (starts[pc]) blocks.push_back({pc});
    blocks.back().end = pc + 1;
    block_at[pc] = blocks.size() - 1;
  }
  for (BasicBlock& block : blocks) {
    const Op& last = code[block.end - 1];
    for (const int target : last.targets)
      block.successors.push_back(block_at[static_cast<std::size_t>(target)]);
    if (last.falls_through()) block.successors.push_back(block_at[block.end]);
  }
  return blocks;
}

// Also notes each block's rank, and its predecessors among those that can be reached.
std::vector<std::size_t> reverse_postorder(Blocks& blocks) {
  std::vector<std::size_t> order;
  std::vector<bool> seen(blocks.size());
  std::vector<std::pair<std::size_t, std::size_t>> path = {{0, 0}};
  seen[0] = true;
  while (!path.empty()) {
    const auto [block, edge] = path.back();
    if (edge == blocks[block].successors.size()) {
      order.push_back(block);
      path.pop_back();
      continue;
    }
    ++path.back().second;
    const std::size_t next = blocks[block].successors[edge];
    blocks[next].predecessors.push_back(block);
    if (!seen[next]) path.emplace_back(next, 0);
    seen[next] = true;
  }
  std::ranges::reverse(order);
  for (std::size_t rank = 0; rank < order.size(); ++rank) blocks[order[rank]].rank = rank;
  return order;
}

// The blocks, not yet placed, from which the header can be reached again, last first.
std::vector<std::size_t> loop_of(const Blocks& blocks, std::size_t header) {
  std::vector<std::size_t> loop = {header};
  std::set<std::size_t> seen;
  for (std::size_t next = 0; next < loop.size(); ++next) {
    for (const std::size_t earlier : blocks[loop[next]].predecessors)
      if (!blocks[earlier].placed && seen.insert(earlier).second) loop.push_back(earlier);
  }
  loop.erase(loop.begin());
  std::ranges::sort(loop, std::greater{}, [&](std::size_t block) { return blocks[block].rank; });
  return loop;
}

std::vector<std::size_t> loops_first(Blocks& blocks) {
  std::vector<std::size_t> pending = reverse_postorder(blocks);
  std::ranges::reverse(pending);
  std::vector<std::size_t> order;
  while (!pending.empty()) {
    const std::size_t block = pending.back();
    pending.pop_back();
    if (std::exchange(blocks[block].placed, true)) continue;
    order.push_back(block);
    std::ranges::copy(loop_of(blocks, block), std::back_inserter(pending));
  }
  return order;
}

bool has_effects(const Op& op) {
  if (op.role == Role::store) return op.form.space == Space::global || op.form.space == Space::shared;
  return op.role == Role::effect || op.role == Role::trap;
}

// Follows both arms, always the one that is further behind, until only one place is left.
Fork find_fork(const std::vector<Op>& code, int branch) {
  const int end = static_cast<int>(code.size());
  Fork fork = {end, false, {}};
  std::set<int> pending = {branch};
  std::vector<bool> seen(code.size() + 1);
  while (!pending.empty()) {
    const int pc = pending.extract(pending.begin()).value();
    if (pc == end || (pending.empty() && pc > branch)) {
      fork.join = pc;
      break;
    }
    seen[static_cast<std::size_t>(pc)] = true;
    const Op& op = code[static_cast<std::size_t>(pc)];
    fork.has_effects |= has_effects(op);
    fork.assigned.insert(fork.assigned.end(), op.out.begin(), op.out.begin() + op.outputs);
    std::vector<int> next = op.targets;
    if (op.falls_through()) next.push_back(pc + 1);
    if (op.role == Role::leave) next.push_back(end);
    for (const int successor : next)
      if (!seen[static_cast<std::size_t>(successor)]) pending.insert(successor);
  }
  std::ranges::sort(fork.assigned);
  fork.assigned.erase(std::ranges::unique(fork.assigned).begin(), fork.assigned.end());
  return fork;
}

}  // namespace

std::vector<bool> block_starts(const std::vector<Op>& code) {
  std::vector<bool> starts(code.size() + 1);
  starts[0] = true;
  for (std::size_t pc = 0; pc < code.size(); ++pc) {
    if (code[pc].ends_block()) starts[pc + 1] = true;
    for (const int target : code[pc].targets) starts[static_cast<std::size_t>(target)] = true;
  }
  return starts;
}

void lay_out(Routine& routine) {
  Blocks blocks = blocks_of(routine.code);
  const std::vector<std::size_t> order = loops_first(blocks);
  std::vector<Op> code;
  std::vector<int> moved_to(routine.code.size());
  for (std::size_t k = 0; k < order.size(); ++k) {
    const BasicBlock& block = blocks[order[k]];
    moved_to[block.start] = static_cast<int>(code.size());
    for (std::size_t pc = block.start; pc < block.end; ++pc) code.push_back(std::move(routine.code[pc]));
    const bool next_follows = k + 1 < order.size() && blocks[order[k + 1]].start == block.end;
    if (code.back().falls_through() && !next_follows)
      code.push_back(jumping(static_cast<int>(block.end), code.back().location));
  }
  for (Op& op : code)
    for (int& target : op.targets) target = moved_to[static_cast<std::size_t>(target)];
  routine.code = std::move(code);
}

std::vector<Loop> innermost_loops(const std::vector<Op>& code) {
  std::map<std::size_t, std::size_t> ends;  // by start, so an inner loop comes after its outer one
  for (std::size_t pc = 0; pc < code.size(); ++pc) {
    for (const int target : code[pc].targets)
      if (static_cast<std::size_t>(target) <= pc) ends[static_cast<std::size_t>(target)] = pc + 1;
  }
  std::vector<Loop> loops(code.size());
  for (const auto& [start, end] : ends)
    for (std::size_t pc = start; pc < end; ++pc) loops[pc] = {start, end};
  return loops;
}

bool can_end(const std::vector<Op>& code, std::size_t pc, const Loop& loop) {
  const auto leaves = [&](const Op& op) {
    return op.role == Role::leave || std::ranges::any_of(op.targets, [&](int target) {
             return !loop.holds(static_cast<std::size_t>(target));
           });
  };
  if (!loop.holds(pc)) return false;
  return leaves(code[pc]) || !loop.holds(pc + 1) || (!code[pc + 1].falls_through() && leaves(code[pc + 1]));
}

const Fork& fork_at(const Routine& routine, int branch) {
  const auto known = routine.forks.find(branch);
  return known != routine.forks.end()
             ? known->second
             : routine.forks.emplace(branch, find_fork(routine.code, branch)).first->second;
}

}  // namespace treefold::check
