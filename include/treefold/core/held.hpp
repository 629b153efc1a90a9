// Lets the kernels hold any trivially copyable type.
//
// What they hold is a nested class, which takes none of T's namespaces into argument-dependent lookup.
// Otherwise a user's own `rounded` or `shuffle` would be called in place of ours. Any call that does see a T
// is qualified.
#pragma once

#include <cstdint>
#include <type_traits>

#include "treefold/core/arithmetic.hpp"

struct __half2;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat162;  // NOLINT(bugprone-reserved-identifier)

namespace treefold::detail {

// CUDA's half types are trivially copyable in all but name.
template <class T>
inline constexpr bool can_be_held =
    std::is_trivially_copyable_v<T> || Element<T> || is_one_of<T, __half2, __nv_bfloat162>;

template <class T>
struct Holders {
  struct [[gnu::may_alias]] Wrapped {
    T value;
  };

  // It can be left uninitialised and assigned, whatever T's constructors and members say.
  using Unit = std::conditional_t<alignof(T) >= 4, std::uint32_t,
                                  std::conditional_t<alignof(T) == 2, std::uint16_t, unsigned char>>;
  struct [[gnu::may_alias]] alignas(alignof(T) < 16 ? alignof(T) : 16) Raw {
    Unit unit[sizeof(T) / sizeof(Unit)];
  };
};

template <class T>
using Raw = typename Holders<T>::Raw;

// A stored bool may be any byte.
template <class T>
inline constexpr bool is_held_raw =
    !std::is_trivially_default_constructible_v<T> || !std::is_trivially_copy_assignable_v<T> ||
    alignof(T) > 16 || std::is_same_v<T, bool>;

// What the kernels hold in place of a T.
template <class T>
using Held = std::conditional_t<is_held_raw<T>, Raw<T>,
                                std::conditional_t<std::is_arithmetic_v<T>, T, typename Holders<T>::Wrapped>>;

template <class T>
TREEFOLD_INLINE Held<T> hold(const T& value) {
  if constexpr (is_held_raw<T>) {
    return detail::bits_as<Raw<T>>(value);
  } else {
    return Held<T>{value};
  }
}

template <class T>
TREEFOLD_INLINE T unhold(const Held<T>& held) {
  if constexpr (std::is_same_v<T, bool>) {
    return held.unit[0] != 0;
  } else if constexpr (std::is_arithmetic_v<T>) {
    return held;
  } else if constexpr (!is_held_raw<T>) {
    return held.value;
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    return __builtin_bit_cast(T, held);
  } else {
    return bits_as<T>(held);
  }
}

}  // namespace treefold::detail
