// An instruction's name, as "cvt.rn.ftz.f32.s32".
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace treefold::check {

// clang-format off
enum class Type : std::uint8_t {
  none, pred,
  b8, b16, b32, b64, b128,
  u8, u16, u32, u64, u16x2,
  s8, s16, s32, s64, s16x2,
  f16, f16x2, bf16, bf16x2, tf32, e4m3x2, e5m2x2, f32, f64
};
// clang-format on

// Type::none if the word, which has no dot, names no type.
Type type_named(std::string_view word);
std::string_view name_of(Type type);
int bits_of(Type type);
inline int bytes_of(Type type) { return (bits_of(type) + 7) / 8; }
inline bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s16x2; }
inline bool is_float(Type type) { return type >= Type::f16; }

// Whoever decodes it takes the modifiers that it understands. One that is left over makes the instruction
// unknown, so none is ever ignored by accident. It refers to the text, and does not copy it.
class Mnemonic {
 public:
  explicit Mnemonic(std::string_view text);

  [[nodiscard]] std::string_view opcode() const { return opcode_; }
  // The types are not among the modifiers. They count from the left, and are Type::none past the last.
  [[nodiscard]] Type type(std::size_t index = 0) const {
    return index < types_.size() ? types_[index] : Type::none;
  }

  // Whether the modifier was there.
  bool take(std::string_view modifier);
  // The position in the list of the first that was there, or -1.
  int take_one_of(std::initializer_list<std::string_view> modifiers);
  // All that begin so, as the hints "L2::".
  void take_prefixed(std::string_view prefix);
  [[nodiscard]] bool all_taken() const { return modifiers_.empty(); }

 private:
  std::string_view opcode_;
  std::vector<std::string_view> modifiers_;
  std::vector<Type> types_;
};

}  // namespace treefold::check
