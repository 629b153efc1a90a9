// Lets the kernels hold any trivially copyable type.
#pragma once

#include <cstdint>
#include <type_traits>

#include "treefold/core/arithmetic.hpp"

namespace treefold::detail {

// CUDA's half types are trivially copyable in all but name.
template <class T>
inline constexpr bool can_be_held = std::is_trivially_copyable_v<T> || Element<T>;

// The bits of a T, in a type that can be left uninitialised and assigned, whatever T's constructors say.
template <class T>
struct [[gnu::may_alias]] alignas(alignof(T) < 16 ? alignof(T) : 16) Raw {
  using Unit = std::conditional_t<alignof(T) >= 4, std::uint32_t,
                                  std::conditional_t<alignof(T) == 2, std::uint16_t, unsigned char>>;
  Unit unit[sizeof(T) / sizeof(Unit)];
};

// What the kernels hold in place of a T.
template <class T>
using Held =
    std::conditional_t<std::is_trivially_default_constructible_v<T> && std::is_copy_assignable_v<T> &&
                           alignof(T) <= 16 && !std::is_same_v<T, bool>,
                       T, Raw<T>>;

template <class T>
TREEFOLD_INLINE Held<T> hold(const T& value) {
  if constexpr (std::is_same_v<Held<T>, T>) {
    return value;
  } else {
    return bits_as<Raw<T>>(value);
  }
}

template <class T>
TREEFOLD_INLINE T unhold(const Held<T>& held) {
  if constexpr (std::is_same_v<Held<T>, T>) {
    return held;
  } else if constexpr (std::is_same_v<T, bool>) {
    return held.unit[0] != 0;
  } else if constexpr (!std::is_trivially_copyable_v<T>) {
    return bits_as<T>(held);
  } else {
    return __builtin_bit_cast(T, held);
  }
}

}  // namespace treefold::detail
