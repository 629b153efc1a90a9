// Makes a Computation from a function of one lane's operands.
//
// The function's parameters cut the inputs to their types, and a bool is a predicate. It may take a struct of
// options first. It returns its output, which is extended to 64 bits, or an array of several.
#pragma once

#include <cstring>
#include <type_traits>
#include <utility>

#include "arithmetic/computation.hpp"

namespace treefold::check::arithmetic {

template <std::size_t count>
using Outputs = std::array<std::uint64_t, count>;

struct Inputs {
  std::array<Type, most_operands> types;
  Spread spread = Spread::all;
  std::uint8_t steering = 0;
};

template <int... inputs>
inline constexpr std::uint8_t steered_by = ((1 << inputs) | ...);

template <class T>
T from_bits(std::uint64_t bits) {
  if constexpr (std::is_same_v<T, bool>) {
    return (bits & 1) != 0;
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(bits);
  } else {
    return static_cast<T>(bits);
  }
}

template <class Options>
std::uint32_t pack_options(Options options) {
  static_assert(sizeof options <= sizeof(std::uint32_t));
  std::uint32_t packed = 0;
  std::memcpy(&packed, &options, sizeof options);
  return packed;
}

template <class Options>
Options unpack_options(std::uint32_t packed) {
  Options options;
  std::memcpy(static_cast<void*>(&options), &packed, sizeof options);
  return options;
}

template <auto function>
struct Lanewise;

template <class Result, class... Parameters, Result (*function)(Parameters...)>
struct Lanewise<function> {
  static constexpr int options_taken = (std::is_class_v<Parameters> + ...);
  static constexpr int inputs = sizeof...(Parameters) - options_taken;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): it divides only for a struct of words
  static constexpr int outputs = std::is_class_v<Result> ? sizeof(Result) / sizeof(std::uint64_t) : 1;

  template <class Parameter, int position>
  static Parameter argument(const Rows& rows, int lane, std::uint32_t options) {
    if constexpr (std::is_class_v<Parameter>) {
      return unpack_options<Parameter>(options);
    } else {
      return from_bits<Parameter>((*rows.in[position - options_taken])[lane]);
    }
  }

  template <int... positions>
  static Result call(const Rows& rows, int lane, std::uint32_t options,
                     std::integer_sequence<int, positions...>) {
    return function(argument<Parameters, positions>(rows, lane, options)...);
  }

  static void run_lane(const Rows& rows, int lane, std::uint32_t options) {
    const Result result = call(rows, lane, options, std::make_integer_sequence<int, sizeof...(Parameters)>{});
    if constexpr (std::is_class_v<Result>) {
      for (int output = 0; output < outputs; ++output) (*rows.out[output])[lane] = result[output];
    } else {
      (*rows.out[0])[lane] = static_cast<std::uint64_t>(+result);
    }
  }

  static void run_each(const Rows& rows, Lanes lanes, std::uint32_t options) {
    for (; lanes != 0; lanes &= lanes - 1) run_lane(rows, first_lane(lanes), options);
  }

  [[gnu::flatten]] static void run_together(const Rows& rows, Lanes lanes, std::uint32_t options) {
    if (lanes != all_lanes) return run_each(rows, lanes, options);
#ifndef __clang__
#pragma GCC ivdep  // rows are the same or apart, so no lane reads what another wrote
#endif
    for (int lane = 0; lane < warp_size; ++lane) run_lane(rows, lane, options);
  }

  static Computation describe(Compute run, const Inputs& given, std::uint32_t options) {
    return {run, options, outputs, inputs, given.types, given.spread, given.steering};
  }
};

template <auto function, class Options = std::uint32_t>
Computation lanewise(const Inputs& inputs, Options options = {}) {
  return Lanewise<function>::describe(Lanewise<function>::run_each, inputs, pack_options(options));
}

// For the common instructions: with a second loop, for whole warps, that the compiler can vectorise.
template <auto function, class Options = std::uint32_t>
Computation vectorised(const Inputs& inputs, Options options = {}) {
  return Lanewise<function>::describe(Lanewise<function>::run_together, inputs, pack_options(options));
}

}  // namespace treefold::check::arithmetic
