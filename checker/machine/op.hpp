// Instructions and functions, decoded and ready to run.
#pragma once

#include <climits>
#include <map>
#include <string>
#include <vector>

#include "arithmetic/computation.hpp"
#include "ptx/syntax.hpp"

namespace treefold::check {

class Module;
class Region;
class Warp;
struct Op;

// A register of the running function if it is not negative, and otherwise the complement of a constant's
// index.
using Slot = int;
inline constexpr Slot no_slot = INT_MIN;
inline constexpr Slot frame_slot = 0;  // the address of the function's frame on the stack

inline std::size_t index_of(Slot slot) { return static_cast<std::size_t>(slot); }

using Execute = void (*)(Warp& warp, const Op& op, Lanes lanes);

// What the analyses need to know of an instruction.
enum class Role : std::uint8_t {
  value,  // it only writes registers
  load,
  store,
  effect,  // other threads or the host can tell that it ran
  call,
  branch,
  leave,  // the function, or the kernel
  trap
};

enum class Strength : std::uint8_t {
  weak,
  informal,  // volatile, or past the L1 cache: how flags were written before CUDA had a memory model
  atomic
};

enum class Scope : std::uint8_t { block, device };

struct MemoryForm {
  Space space = Space::generic;
  Type type = Type::none;
  std::uint8_t element_bytes = 0;
  std::uint8_t elements = 1;
  Strength strength = Strength::weak;
  Scope scope = Scope::device;
  bool acquires = false;
  bool releases = false;
  bool retries = false;       // an atomic that mends a stale guess at the old value: cas, min or max
  bool watches = false;       // what it reads is taken as a flag or a ticket
  bool is_stored = false;     // what it reads goes into what is stored
  bool part_of_copy = false;  // a store that may be one of several that copy a structure

  [[nodiscard]] int bytes() const { return element_bytes * elements; }
};

struct Op {
  static constexpr int most_inputs = 6;

  Execute execute = nullptr;
  Slot guard = no_slot;
  bool guard_negated = false;
  Role role = Role::value;
  bool is_float_arithmetic = false;
  bool compares = false;
  bool only_moves = false;
  bool subtracts_integers = false;
  std::uint8_t outputs = 0;
  std::uint8_t inputs = 0;
  std::array<Slot, most_operands> out{};
  std::array<Slot, most_inputs> in{};  // an address comes first
  Computation computation{};
  MemoryForm form{};
  int mode = 0;  // for `execute` to interpret
  int location = -1;
  std::uint64_t offset = 0;        // added to the address
  mutable Region* hint = nullptr;  // the global memory that it reached last
  std::vector<int> targets{};      // of a branch

  void add_input(Slot slot);
  void add_output(Slot slot);
  [[nodiscard]] bool ends_block() const { return role >= Role::branch; }
  [[nodiscard]] bool falls_through() const { return !ends_block() || guard != no_slot; }
};

// For one thread's two operands.
inline std::uint64_t apply(const Computation& computation, std::uint64_t first, std::uint64_t second) {
  Row a;
  Row b;
  a[0] = first;
  b[0] = second;
  computation.run({{&a}, {&a, &b}}, 1, computation.options);
  return a[0];
}

// Part of a frame on the stack.
struct Piece {
  std::int64_t offset;
  std::int64_t bytes;
};

struct Call {
  std::vector<Piece> arguments;
  std::vector<Piece> results;
};

// The code that a branch decides about.
struct Fork {
  int join;  // where its arms meet again, or the length of the code
  bool has_effects;
  std::vector<Slot> assigned;
};

// Its code is laid out so that running the lanes that are furthest behind brings a warp together again.
struct Routine {
  const Module* module = nullptr;
  const Function* function = nullptr;
  std::vector<Op> code;
  std::vector<Row> constants;
  std::vector<Location> locations;
  int registers = 1;
  std::vector<Slot> loop_state;  // the registers that can make one lap of a loop differ from the last
  std::int64_t frame_bytes = 0;
  // What starts undefined, in unoptimised code alone: the optimiser is free to make use of an unset variable.
  std::vector<Slot> unset_registers;
  std::vector<Piece> unset_memory;
  Call formals;  // a kernel's are in its parameters, not its frame
  std::vector<Call> calls;
  std::vector<std::string> unknown;   // why each instruction that cannot run cannot
  std::vector<int> functions;         // that it calls, or takes the address of
  std::vector<std::uint32_t> shared;  // the addresses of the static variables that it names
  mutable std::map<int, Fork> forks;  // by branch, as they are needed
};

}  // namespace treefold::check
