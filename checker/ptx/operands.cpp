#include "ptx/operands.hpp"

#include <bit>
#include <charconv>

#include "report/text.hpp"

namespace treefold::check {
namespace {

using Form = Operand::Form;

constexpr int deepest_nesting = 32;

template <class Number, class... Base>
Number read_whole(Tokens& tokens, std::string_view digits, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base...);
  if (error != std::errc{} || end != digits.data() + digits.size()) tokens.fail("a number");
  tokens.next();
  return number;
}

Operand parse_literal(Tokens& tokens) {
  if (tokens.accept("WARP_SZ")) return {.form = Form::integer, .value = 32};
  if (!tokens.at_number()) tokens.fail("a number");
  std::string_view text = tokens.peek();
  const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | 0x20 : 0;
  if (prefix == 'f' || prefix == 'd') {
    return {.form = prefix == 'f' ? Form::float32 : Form::float64,
            .value = read_whole<std::uint64_t>(tokens, text.substr(2), 16)};
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos)
    return {.form = Form::float64, .value = std::bit_cast<std::uint64_t>(read_whole<double>(tokens, text))};
  if (text.ends_with('U')) text.remove_suffix(1);
  int base = text.starts_with('0') ? 8 : 10;
  if (prefix == 'x' || prefix == 'b') {
    base = prefix == 'x' ? 16 : 2;
    text.remove_prefix(2);
  }
  return {.form = Form::integer, .value = read_whole<std::uint64_t>(tokens, text, base)};
}

int precedence(std::string_view mark) {
  if (mark == "*" || mark == "/") return 6;
  if (mark == "+" || mark == "-") return 5;
  if (mark == "<<" || mark == ">>") return 4;
  if (mark == "&") return 3;
  if (mark == "^") return 2;
  return mark == "|" ? 1 : 0;
}

std::uint64_t apply(char mark, std::uint64_t a, std::uint64_t b) {
  const auto signed_a = static_cast<std::int64_t>(a);
  const auto signed_b = static_cast<std::int64_t>(b);
  switch (mark) {
    case '*': return a * b;
    case '+': return a + b;
    case '-': return a - b;
    case '<': return a << (b % 64);
    case '>': return static_cast<std::uint64_t>(signed_a >> (b % 64));
    case '&': return a & b;
    case '^': return a ^ b;
    case '|': return a | b;
    default:
      if (b == 0) throw UnknownPtx("a constant is divided by 0");
      return signed_b == -1 ? -a : static_cast<std::uint64_t>(signed_a / signed_b);
  }
}

Operand parse_expression(Tokens& tokens, int weakest, int depth);

Operand parse_term(Tokens& tokens, int depth) {
  if (depth > deepest_nesting) tokens.fail("less nesting");
  if (tokens.accept("(")) {
    Operand inner = parse_expression(tokens, 1, depth + 1);
    tokens.expect(")");
    return inner;
  }
  if (tokens.accept("+")) return parse_term(tokens, depth + 1);
  if (tokens.peek() != "-" && tokens.peek() != "~") return parse_literal(tokens);
  const bool negates = tokens.next() == "-";
  Operand term = parse_term(tokens, depth + 1);
  if (term.form == Form::integer) {
    term.value = negates ? -term.value : ~term.value;
  } else {
    term.value ^= std::uint64_t{1} << (term.form == Form::float32 ? 31 : 63);
  }
  return term;
}

Operand parse_expression(Tokens& tokens, int weakest, int depth) {
  Operand left = parse_term(tokens, depth);
  while (precedence(tokens.peek()) >= weakest) {
    const std::string_view mark = tokens.next();
    const Operand right = parse_expression(tokens, precedence(mark) + 1, depth + 1);
    if (left.form != Form::integer || right.form != Form::integer) tokens.fail("integers in an expression");
    left.value = apply(mark.front(), left.value, right.value);
  }
  return left;
}

bool at_symbol(const Tokens& tokens) { return tokens.at_name() && tokens.peek() != "WARP_SZ"; }

Operand parse_scalar(Tokens& tokens) {
  const bool negated = tokens.accept("!");
  if (!negated && !at_symbol(tokens)) return parse_number(tokens);
  return {.name = tokens.name(), .value = parse_addend(tokens), .negated = negated};
}

Operand parse_list(Tokens& tokens, std::string_view end) {
  Operand list = {.form = Form::list};
  while (!tokens.accept(end)) {
    if (!list.parts.empty()) tokens.expect(",");
    list.parts.push_back(parse_scalar(tokens));
  }
  return list;
}

}  // namespace

std::uint64_t bits_as(const Operand& number, Type type) {
  if (number.form == Form::float64 && type == Type::f32)
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(number.value)));
  if (number.form == Form::float32 && type == Type::f64)
    return std::bit_cast<std::uint64_t>(
        double{std::bit_cast<float>(static_cast<std::uint32_t>(number.value))});
  return number.value;
}

Operand parse_number(Tokens& tokens) { return parse_expression(tokens, 1, 0); }

std::int64_t parse_count(Tokens& tokens, std::int64_t most) {
  const Tokens start = tokens;
  const Operand number = parse_number(tokens);
  if (number.form != Form::integer || number.value > static_cast<std::uint64_t>(most))
    start.fail(join("an integer from 0 to ", most));
  return static_cast<std::int64_t>(number.value);
}

std::uint64_t parse_addend(Tokens& tokens) {
  return tokens.peek() == "+" || tokens.peek() == "-" ? parse_number(tokens).value : 0;
}

Operand parse_operand(Tokens& tokens) {
  if (tokens.accept("{")) return parse_list(tokens, "}");
  if (tokens.accept("[")) {
    Operand address = parse_scalar(tokens);
    address.form = Form::address;
    tokens.expect("]");
    return address;
  }
  if (Tokens ahead = tokens; ahead.accept("(") && (at_symbol(ahead) || ahead.peek() == ")")) {
    tokens = ahead;
    return parse_list(tokens, ")");
  }
  Operand first = parse_scalar(tokens);
  if (!tokens.accept("|")) return first;
  return {.form = Form::list, .parts = {std::move(first), parse_scalar(tokens)}};
}

}  // namespace treefold::check
