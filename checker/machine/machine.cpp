#include "machine/machine.hpp"

#include <algorithm>

#include "machine/stop.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

std::string position_in(const Extent& extent, std::int64_t index) {
  const auto [x, y, z] = extent.position_of(index);
  if (extent.z > 1) return join("(", x, ", ", y, ", ", z, ")");
  return extent.y > 1 ? join("(", x, ", ", y, ")") : join(x);
}

}  // namespace

const Operation& Machine::begin(Operation operation) {
  if (operation.grid.count() > UINT32_MAX - next_serial_)
    throw Stop{operation.where, "the program launches more than 2^32 blocks"};
  memory.charge(bookkeeping_bytes);
  operation.first_serial = next_serial_;
  next_serial_ += static_cast<Serial>(operation.grid.count());
  return operations_.emplace_back(std::move(operation));
}

const Operation& Machine::operation_of(Serial serial) const {
  return *std::prev(std::ranges::upper_bound(operations_, serial, {}, &Operation::first_serial));
}

std::string Machine::name_of_block(Serial block) const {
  const Operation& launch = operation_of(block);
  return "block " + position_in(launch.grid, block - launch.first_serial);
}

std::string Machine::name_of(ThreadId thread) const {
  return join("thread ", position_in(operation_of(thread.block).block, thread.thread), " of ",
              name_of_block(thread.block));
}

}  // namespace treefold::check
