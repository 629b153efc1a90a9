#include "ptx/mnemonic.hpp"

#include <algorithm>
#include <array>

namespace treefold::check {
namespace {

struct TypeFacts {
  std::string_view name;
  int bits;
};

// In the order of the enumeration.
constexpr auto types = std::to_array<TypeFacts>(
    {{"", 0},      {"pred", 1},    {"b8", 8},      {"b16", 16}, {"b32", 32},   {"b64", 64},  {"b128", 128},
     {"u8", 8},    {"u16", 16},    {"u32", 32},    {"u64", 64}, {"u16x2", 32}, {"s8", 8},    {"s16", 16},
     {"s32", 32},  {"s64", 64},    {"s16x2", 32},  {"f16", 16}, {"f16x2", 32}, {"bf16", 16}, {"bf16x2", 32},
     {"tf32", 32}, {"e4m3x2", 16}, {"e5m2x2", 16}, {"f32", 32}, {"f64", 64}});
static_assert(types.size() == static_cast<std::size_t>(Type::f64) + 1);

}  // namespace

Type type_named(std::string_view word) {
  const auto* found = std::ranges::find(types, word, &TypeFacts::name);
  return found == types.end() ? Type::none : static_cast<Type>(found - types.begin());
}

std::string_view name_of(Type type) { return types[static_cast<std::size_t>(type)].name; }
int bits_of(Type type) { return types[static_cast<std::size_t>(type)].bits; }

Mnemonic::Mnemonic(std::string_view text) : opcode_(text.substr(0, text.find('.'))) {
  for (text.remove_prefix(opcode_.size()); !text.empty();) {
    text.remove_prefix(1);
    const std::string_view word = text.substr(0, text.find('.'));
    text.remove_prefix(word.size());
    if (const Type type = type_named(word); type != Type::none) {
      types_.push_back(type);
    } else {
      modifiers_.push_back(word);
    }
  }
}

bool Mnemonic::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

int Mnemonic::take_one_of(std::initializer_list<std::string_view> modifiers) {
  const auto* found = std::ranges::find_if(modifiers, [&](std::string_view word) { return take(word); });
  return found == modifiers.end() ? -1 : static_cast<int>(found - modifiers.begin());
}

void Mnemonic::take_prefixed(std::string_view prefix) {
  std::erase_if(modifiers_, [&](std::string_view word) { return word.starts_with(prefix); });
}

}  // namespace treefold::check
