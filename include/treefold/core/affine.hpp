// The linear recurrence h[i] = a[i] * h[i-1] + b[i], as a scan of the maps h -> a * h + b.
#pragma once

#include <cstdint>

#include "treefold/core/convert.hpp"
#include "treefold/core/operators.hpp"

namespace treefold::detail {

template <class T>
struct alignas(sizeof(T) < 16 ? 2 * sizeof(T) : 16) Affine {
  T factor;
  T term;
};

// The value of h before each line.
template <class T>
struct StartingValues {
  bool present;
  T shared;           // by every line, unless there is an array
  const void* array;  // of T, or of a 16-bit float if T is float
  DType dtype;

  TREEFOLD_INLINE T operator()(std::int64_t offset) const {
    if (array == nullptr) return shared;
    if constexpr (std::is_same_v<T, float>) {
      if (dtype == DType::float16) return to_float(static_cast<const Float16*>(array)[offset]);
      if (dtype == DType::bfloat16) return to_float(static_cast<const BFloat16*>(array)[offset]);
    }
    return static_cast<const T*>(array)[offset];
  }
};

template <class T>
struct Compose {
  using Value = Affine<T>;
  using Accumulator = Affine<T>;
  using Output = Affine<T>;
  static constexpr bool associative = false;

  StartingValues<T> starts;

  TREEFOLD_INLINE Value open(Value first, std::int64_t per_line) const {
    if (starts.present) first.term = add(multiply(first.factor, starts(per_line)), first.term);
    return first;
  }
  TREEFOLD_INLINE Accumulator enter(Value value, std::int64_t /*position*/) const { return value; }
  TREEFOLD_INLINE Accumulator operator()(Accumulator earlier, Accumulator later) const {
    return {multiply(earlier.factor, later.factor), add(multiply(later.factor, earlier.term), later.term)};
  }
  TREEFOLD_INLINE Output finish(Accumulator total) const { return {total.factor, canonical(total.term)}; }
  // For complex numbers this is not quite neutral. It need not be: the scan is inclusive, so padding comes
  // after every element and reaches no result.
  TREEFOLD_INLINE Accumulator neutral() const { return {convert<T>(1), Sum<T>{}.neutral()}; }
};

// Takes b first, since the planner follows the first input and a is often broadcast.
template <class T>
struct MakeAffine {
  bool has_shared_factor;  // the second input is then only a stand-in
  T shared_factor;

  TREEFOLD_INLINE Affine<T> operator()(T term, T factor) const {
    if (has_shared_factor) factor = shared_factor;
    return {factor, term};
  }
};

struct TermOf {
  template <class T>
  TREEFOLD_INLINE T operator()(Affine<T> map) const {
    return map.term;
  }
};

}  // namespace treefold::detail
