// setp and set.
#include <functional>

#include "arithmetic/float_format.hpp"
#include "arithmetic/integer_types.hpp"
#include "arithmetic/lanewise.hpp"

namespace treefold::check::arithmetic {
namespace {

// A comparison is the set of outcomes for which it holds.
constexpr std::uint8_t less = 1, equal = 2, greater = 4, unordered = 8;

// 0 if the type has no such comparison.
std::uint8_t take_outcomes(Mnemonic& mnemonic, Type type) {
  // Each name's position is one less than its outcomes.
  if (is_float(type)) {
    return 1 + mnemonic.take_one_of({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu",
                                     "gtu", "neu", "geu"});
  }
  if (is_untyped(type)) return mnemonic.take("eq") ? equal : mnemonic.take("ne") ? less | greater : 0;
  const int position = mnemonic.take_one_of({"lt", "eq", "le", "gt", "ne", "ge"});
  if (position >= 0 || is_signed(type)) return 1 + position;
  return 1 + mnemonic.take_one_of({"lo", "eq", "ls", "hi", "ne", "hs"});
}

// In the order of take_options' list.
enum class Join : std::uint8_t { none, with_and, with_or, with_xor };

struct CompareOptions {
  Type type;
  Type result;  // of set
  std::uint8_t outcomes;
  Join join : 7;
  bool ftz : 1;
};

template <class T>
std::uint8_t outcome_of(T a, T b) {
  return a < b ? less : a == b ? equal : a > b ? greater : unordered;
}

bool holds(CompareOptions options, std::uint64_t a, std::uint64_t b) {
  const FloatOptions reading{.type = options.type, .ftz = options.ftz};
  const std::uint8_t outcome = is_float(options.type)
                                   ? outcome_of(read_operand(reading, a), read_operand(reading, b))
                                   : outcome_of(value_of(a, options.type), value_of(b, options.type));
  return (options.outcomes & outcome) != 0;
}

bool join(CompareOptions options, bool comparison, bool other) {
  switch (options.join) {
    case Join::with_and: return comparison && other;
    case Join::with_or: return comparison || other;
    case Join::with_xor: return comparison != other;
    default: return comparison;
  }
}

// The second is from the upper halves of pairs, or else from the opposite comparison.
Outputs<2> set_two(CompareOptions options, std::uint64_t a, std::uint64_t b, bool c) {
  const bool first = holds(options, a, b);
  const bool second = is_half_pair(options.type) ? holds(options, a >> 16, b >> 16) : !first;
  return {join(options, first, c), join(options, second, c)};
}

bool set_one(CompareOptions options, std::uint64_t a, std::uint64_t b, bool c) {
  return join(options, holds(options, a, b), c);
}

std::uint64_t set_number(CompareOptions options, std::uint64_t a, std::uint64_t b, bool c) {
  const std::uint64_t truth = is_float(options.result) ? format_of(options.result).one() : ~std::uint64_t{0};
  const auto [first, second] = set_two(options, a, b, c);
  if (!is_half_pair(options.type)) return first * truth;
  return (first * truth & 0xffff) | second * truth << 16;
}

template <auto function>
auto unjoined(CompareOptions options, std::uint64_t a, std::uint64_t b) {
  return function(options, a, b, false);
}

template <auto function>
Computation find_general(CompareOptions options, Spread unjoined_spread = Spread::all) {
  const Type type = options.type;
  if (options.join == Join::none)
    return lanewise<unjoined<function>>({{type, type}, unjoined_spread}, options);
  return lanewise<function>({{type, type, Type::pred}}, options);
}

template <class T, class Compare>
bool compare_integers(T a, T b) {
  return Compare{}(a, b);
}

template <class T>
Computation find_for_integers(std::uint8_t outcomes, const Inputs& inputs) {
  using Unsigned = std::make_unsigned_t<T>;
  switch (outcomes) {
    case less: return vectorised<compare_integers<T, std::less<>>>(inputs);
    case less | equal: return vectorised<compare_integers<T, std::less_equal<>>>(inputs);
    case greater: return vectorised<compare_integers<T, std::greater<>>>(inputs);
    case greater | equal: return vectorised<compare_integers<T, std::greater_equal<>>>(inputs);
    case equal: return vectorised<compare_integers<Unsigned, std::equal_to<>>>(inputs);
    default: return vectorised<compare_integers<Unsigned, std::not_equal_to<>>>(inputs);
  }
}

template <class T>
bool compare_floats(CompareOptions options, T a, T b) {
  return (options.outcomes & outcome_of(a, b)) != 0;
}

std::optional<CompareOptions> take_options(Mnemonic& mnemonic, Type type, Type result) {
  if (!is_untyped(type) && !is_number(type) && !has_arithmetic(type)) return {};
  const std::uint8_t outcomes = take_outcomes(mnemonic, type);
  if (outcomes == 0) return {};
  const auto joined = static_cast<Join>(1 + mnemonic.take_one_of({"and", "or", "xor"}));
  return CompareOptions{type, result, outcomes, joined, can_flush(type) && mnemonic.take("ftz")};
}

bool can_set(Type result, Type type) {
  if (is_half_pair(type)) return is_one_of(result, {type, Type::u32, Type::s32});
  if (is_half(type)) {
    return is_one_of(result, {type, Type::bf16, Type::u16, Type::s16, Type::u32, Type::s32});
  }
  return is_one_of(result, {Type::u32, Type::s32, Type::f32, Type::f16, Type::bf16});
}

}  // namespace

Decoded decode_setp(Mnemonic& mnemonic, Counts counts) {
  const Type type = mnemonic.type();
  const std::optional<CompareOptions> options = take_options(mnemonic, type, Type::pred);
  if (!options) return {};
  if (counts.outputs == 2 || is_half_pair(type)) return find_general<set_two>(*options);
  if (options->join != Join::none || options->ftz || is_half(type)) return find_general<set_one>(*options);

  const Inputs inputs{{type, type}};
  if (type == Type::f32) return vectorised<compare_floats<float>>(inputs, *options);
  if (type == Type::f64) return vectorised<compare_floats<double>>(inputs, *options);
  return with_integer_type(type, [&]<class T>(T) { return find_for_integers<T>(options->outcomes, inputs); });
}

Decoded decode_set(Mnemonic& mnemonic, Counts) {
  const std::optional<CompareOptions> options = take_options(mnemonic, mnemonic.type(1), mnemonic.type(0));
  if (!options || !can_set(options->result, options->type)) return {};
  return find_general<set_number>(*options, spread_of(options->type));
}

}  // namespace treefold::check::arithmetic
