// The functions that a GPU's driver provides: printf, assert, malloc and free.
#include <cstdio>

#include "machine/block.hpp"
#include "machine/instructions/families.hpp"
#include "machine/instructions/print_format.hpp"
#include "machine/stop.hpp"

namespace treefold::check {
namespace {

constexpr std::size_t longest_string = 1 << 20;
constexpr std::uint64_t heap_bytes = 1 << 30;  // the most that one call may ask for

// One thread's view of a call.
class Caller {
 public:
  Caller(Warp& warp, const Op& op, int lane)
      : warp_(warp), call_(warp.context().routine->calls[static_cast<std::size_t>(op.mode)]), lane_(lane) {}

  [[nodiscard]] std::uint64_t argument(std::size_t index) const {
    const Piece& piece = call_.arguments[index];
    return read(address_of(piece), static_cast<int>(std::min<std::int64_t>(piece.bytes, 8)));
  }

  void give(std::uint64_t result) const {
    if (call_.results.empty() || call_.results[0].bytes == 0) return;
    warp_.stack().region().write(Stack::offset_of(address_of(call_.results[0]) - stack_window, lane_), 8,
                                 result);
  }

  // Zeros where there is no memory.
  [[nodiscard]] std::uint64_t read(std::uint64_t address, int bytes) const {
    std::uint64_t bits = 0;
    for (int k = 0; k < bytes; ++k) bits |= byte_at(address + static_cast<unsigned>(k)) << 8 * k;
    return bits;
  }

  [[nodiscard]] std::string string(std::uint64_t address) const {
    std::string text;
    for (std::uint64_t byte = 0; text.size() < longest_string && (byte = byte_at(address++)) != 0;)
      text += static_cast<char>(byte);
    return text;
  }

 private:
  [[nodiscard]] std::uint64_t address_of(const Piece& piece) const {
    return stack_window + static_cast<std::uint64_t>(warp_.context().frame + piece.offset);
  }

  [[nodiscard]] std::uint64_t byte_at(std::uint64_t address) const {
    const Region* region = warp_.machine().memory.find(address);
    if (is_in(shared_window, address)) region = &warp_.block().shared_near(address);
    if (is_in(parameter_window, address)) region = &warp_.block().launch().parameters;
    if (is_in(stack_window, address)) {
      region = &warp_.stack().region();
      address = Stack::offset_of(address - stack_window, lane_);
    }
    if (region == nullptr || !region->holds(address, 1)) return 0;
    const std::uint64_t offset = address - region->base();
    if (const Taint taint = region->taint(offset, 1); taint && taint.origin != 0)
      warp_.use(taint.origin, Use::Kind::printed);
    return region->read(offset, 1);
  }

  Warp& warp_;
  const Call& call_;
  int lane_;
};

void print(Warp& warp, const Op& op, Lanes lanes) {
  for_each_lane(lanes, [&](int lane) {
    const Caller caller(warp, op, lane);
    std::uint64_t next = caller.argument(1);
    std::uint64_t taken = 0;
    const auto take = [&](int bytes) {
      next += -next % static_cast<unsigned>(bytes) + static_cast<unsigned>(bytes);
      ++taken;
      return caller.read(next - static_cast<unsigned>(bytes), bytes);
    };
    const std::string text = formatted(caller.string(caller.argument(0)), take,
                                       [&](std::uint64_t address) { return caller.string(address); });
    std::fwrite(text.data(), 1, text.size(), stdout);
    caller.give(taken);
  });
}

void fail_assertion(Warp& warp, const Op& op, Lanes lanes) {
  const Caller caller(warp, op, first_lane(lanes));
  warp.machine().announce(&Listener::trapped, warp, first_lane(lanes), warp.site(),
                          caller.string(caller.argument(0)));
  throw Trap{true};
}

void allocate(Warp& warp, const Op& op, Lanes lanes) {
  Machine& machine = warp.machine();
  for_each_lane(lanes, [&](int lane) {
    const Caller caller(warp, op, lane);
    const std::uint64_t bytes = caller.argument(0);
    if (bytes == 0 || bytes > heap_bytes) return caller.give(0);
    caller.give(machine.memory
                    .allocate({Storage::device, "an allocation", static_cast<std::int64_t>(bytes),
                               machine.sites.trace_of(warp.site())})
                    .base());
  });
}

void deallocate(Warp& warp, const Op& op, Lanes lanes) {
  Machine& machine = warp.machine();
  for_each_lane(lanes, [&](int lane) {
    const std::uint64_t address = Caller(warp, op, lane).argument(0);
    if (address == 0) return;
    Region* region = machine.memory.find(address);
    if (region != nullptr && !region->is_freed() && region->base() == address)
      return machine.free(*region, machine.sites.trace_of(warp.site()));
    Stray stray = {Stray::Fault::bad_free, warp, lane, warp.site(), true, address, 0, nullptr, 0, false};
    if (region != nullptr) stray.near = &region->nameplate();
    machine.announce(&Listener::strayed, stray);
  });
}

}  // namespace

Execute built_in(std::string_view name, const Call& call) {
  const std::size_t arguments = call.arguments.size();
  if (name == "vprintf" && arguments == 2) return print;
  if (name == "__assertfail" && arguments == 5) return fail_assertion;
  if (name == "malloc" && arguments == 1) return allocate;
  return name == "free" && arguments == 1 ? deallocate : nullptr;
}

}  // namespace treefold::check
