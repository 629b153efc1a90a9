#include "ptx/declarations.hpp"

#include <bit>

#include "ptx/operands.hpp"

namespace treefold::check {
namespace {

constexpr std::int64_t largest_variable = std::int64_t{1} << 40;
constexpr std::int64_t most_registers = 1 << 24;

// All that comes before the name. Its size is that of one element.
Variable parse_kind(Tokens& tokens) {
  const auto space = space_declared_by(tokens.peek());
  if (!space) tokens.fail("a state space");
  tokens.next();
  Variable kind = {.name = {}, .space = *space, .alignment = 0};
  std::int64_t width = 1;
  bool describes_pointee = false;
  while (tokens.at_directive()) {
    const std::string_view word = tokens.next();
    if (word == ".align") {
      const std::int64_t alignment = parse_count(tokens, 1 << 20);
      if (!std::has_single_bit(static_cast<std::uint64_t>(alignment))) tokens.fail("a power of two");
      if (!describes_pointee) kind.alignment = alignment;
    } else if (word == ".attribute") {
      tokens.expect("(");
      kind.managed = tokens.peek() == ".managed";
      tokens.skip_past(")");
    } else if (word == ".v2" || word == ".v4") {
      width = word.back() - '0';
    } else if (word == ".ptr") {
      describes_pointee = true;
    } else if (!space_declared_by(word)) {
      kind.type = type_named(word.substr(1));
    }
  }
  if (kind.type == Type::none) tokens.fail("a variable of a known type");
  kind.bytes = width * bytes_of(kind.type);
  if (kind.alignment == 0) kind.alignment = kind.bytes;
  return kind;
}

// As "name+4" or "generic(name)+4". The checker's addresses are all generic.
Relocation parse_address(Tokens& tokens, std::int64_t offset, int bytes, int first_byte) {
  std::string_view symbol = tokens.name();
  if (symbol == "generic" && tokens.accept("(")) {
    symbol = tokens.name();
    tokens.expect(")");
  }
  return {offset, bytes, symbol, parse_addend(tokens), first_byte};
}

void parse_element(Tokens& tokens, Variable& variable) {
  const auto offset = static_cast<std::int64_t>(variable.initial.size());
  const int bytes = bytes_of(variable.type);
  if (bytes > 8) tokens.fail("no initial value");
  std::uint64_t bits = 0;
  if (tokens.at_name()) {
    variable.relocations.push_back(parse_address(tokens, offset, bytes, 0));
  } else {
    bits = bits_as(parse_number(tokens), variable.type);
    if (bits != 0 && tokens.accept("(")) {  // 0xFF00(name) is the address's second byte
      variable.relocations.push_back(parse_address(tokens, offset, 1, std::countr_zero(bits) / 8));
      tokens.expect(")");
      bits = 0;
    }
  }
  for (int k = 0; k < bytes; ++k) variable.initial.push_back(static_cast<std::uint8_t>(bits >> (8 * k)));
}

void parse_initial_value(Tokens& tokens, Variable& variable) {
  std::int64_t depth = 0;
  do {
    while (tokens.accept("{")) ++depth;
    if (tokens.peek() != "}") parse_element(tokens, variable);
    while (depth > 0 && tokens.accept("}")) --depth;
  } while (depth > 0 && tokens.accept(","));
  if (depth > 0) tokens.fail("'}'");
  const auto given = static_cast<std::int64_t>(variable.initial.size());
  if (variable.bytes == 0) variable.bytes = given;
  if (given > variable.bytes) tokens.fail("fewer initial values");
}

Variable parse_name(Tokens& tokens, Variable variable) {
  variable.name = tokens.name();
  if (tokens.accept("<")) {
    variable.numbered = parse_count(tokens, most_registers);
    tokens.expect(">");
  }
  while (tokens.accept("[")) {
    variable.bytes *= tokens.peek() == "]"
                          ? 0
                          : parse_count(tokens, largest_variable / std::max<std::int64_t>(variable.bytes, 1));
    tokens.expect("]");
  }
  if (tokens.accept("=")) parse_initial_value(tokens, variable);
  return variable;
}

}  // namespace

std::optional<Space> space_declared_by(std::string_view directive) {
  if (directive == ".reg") return Space::reg;
  if (directive == ".param") return Space::param;
  if (directive == ".local") return Space::local;
  if (directive == ".shared") return Space::shared;
  if (directive == ".global") return Space::global;
  if (directive == ".const") return Space::constant;
  return std::nullopt;
}

std::vector<Variable> parse_variables(Tokens& tokens) {
  const Variable kind = parse_kind(tokens);
  std::vector<Variable> variables = {parse_name(tokens, kind)};
  while (tokens.accept(",")) variables.push_back(parse_name(tokens, kind));
  tokens.expect(";");
  return variables;
}

Variable parse_parameter(Tokens& tokens) { return parse_name(tokens, parse_kind(tokens)); }

}  // namespace treefold::check
