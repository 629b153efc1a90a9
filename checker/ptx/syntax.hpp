// PTX as it is written. Names refer to the module's text, which must outlive them.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ptx/mnemonic.hpp"

namespace treefold::check {

// PTX that is malformed, or that the checker has not learnt.
class UnknownPtx : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Space : std::uint8_t { generic, global, shared, local, constant, param, reg };

// Part of an initial value that is an address.
struct Relocation {
  std::int64_t offset;
  int bytes;
  std::string_view symbol;
  std::uint64_t addend;
  int first_byte;  // of the address, since a packed structure's is given a byte at a time
};

struct Variable {
  std::string_view name;
  Space space{};
  Type type{};
  std::int64_t bytes = 0;
  std::int64_t alignment = 1;
  bool external = false;
  bool managed = false;
  std::int64_t numbered = 0;  // %r<9> declares %r0 to %r8
  std::vector<std::uint8_t> initial{};
  std::vector<Relocation> relocations{};
};

struct Operand {
  enum class Form { name, integer, float32, float64, address, list };
  Form form = Form::name;
  std::string_view name{};  // an address may have none
  std::uint64_t value = 0;  // a number's bits, or what is added to a name
  bool negated = false;
  std::vector<Operand> parts{};  // of {a, b}, a|b or (a, b)
};

// The bits of a number as an operand of the type, which may be another floating-point one.
std::uint64_t bits_as(const Operand& number, Type type);

struct Location {
  int file;
  int line;
  int inlined_at;  // an earlier location of the same function, or -1
};

struct Instruction {
  std::string_view mnemonic;
  std::vector<Operand> operands{};
  std::string_view guard{};
  bool guard_negated = false;
  int location = -1;
  bool legible = true;  // otherwise its operands are missing
};

struct Label {
  std::string_view name;
  std::vector<std::string_view> targets{};  // if it names a table of branches
};
struct ScopeStart {};
struct ScopeEnd {};
using Statement = std::variant<Instruction, Label, Variable, ScopeStart, ScopeEnd>;

struct Body {
  std::vector<Statement> statements;
  std::vector<Location> locations;
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  std::vector<Variable> results{};
  std::vector<Variable> parameters{};
  std::int64_t most_threads = 0;                 // from __launch_bounds__, or 0
  std::array<std::int64_t, 3> required_block{};  // or zeros
  bool needs_cluster = false;
  std::string_view body{};  // with its braces. Few of a module's functions ever run, so it is parsed later.
};

struct ModuleSyntax {
  int architecture = 0;
  bool debug = false;
  std::map<std::string_view, Variable> variables;
  std::map<std::string_view, Function> functions;  // those that it defines
  std::map<int, std::string> files;
};

// Both throw UnknownPtx.
ModuleSyntax parse_module(std::string_view text);
Body parse_body(std::string_view text);

}  // namespace treefold::check
