// What the references share: reading and writing numbers, and walking lines.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "support/halves.hpp"
#include "support/order.hpp"
#include "support/reference.hpp"

namespace treefold::test {

template <class T>
struct Pair {
  T real = 0;
  T imag = 0;

  friend Pair operator+(Pair a, Pair b) { return {a.real + b.real, a.imag + b.imag}; }
  friend Pair operator*(Pair a, Pair b) {
    // Through memory, because a vectoriser that spots a complex product may fuse it whatever the flags say.
    const volatile T ac = a.real * b.real;
    const volatile T bd = a.imag * b.imag;
    const volatile T ad = a.real * b.imag;
    const volatile T bc = a.imag * b.real;
    return {ac - bd, ad + bc};
  }
};

template <class T>
T from_parts(auto real, auto imag) {
  if constexpr (std::is_class_v<T>) {
    return {static_cast<decltype(T::real)>(real), static_cast<decltype(T::real)>(imag)};
  } else {
    return static_cast<T>(real);  // NOLINT(bugprone-signed-char-misuse): sign extension is meant
  }
}

// Each element as `convert(real, imaginary)`, the parts being exact.
template <class T>
std::vector<T> read_all(const Array& array, const auto& convert) {
  std::vector<T> values(array.size());
  const auto each = [&](auto stored, const auto& decode) {
    for (std::int64_t i = 0; i < std::ssize(values); ++i) values[i] = decode(array.get<decltype(stored)>(i));
  };
  const auto real = [&](auto value) { return convert(value, 0); };
  switch (array.type) {
    case boolean: each(std::uint8_t{}, [&](int byte) { return real(byte == 0 ? 0 : 1); }); break;
    case int8: each(std::int8_t{}, real); break;
    case int16: each(std::int16_t{}, real); break;
    case int32: each(std::int32_t{}, real); break;
    case int64: each(std::int64_t{}, real); break;
    case uint8: each(std::uint8_t{}, real); break;
    case uint16: each(std::uint16_t{}, real); break;
    case uint32: each(std::uint32_t{}, real); break;
    case uint64: each(std::uint64_t{}, real); break;
    case float16: each(std::uint16_t{}, [&](auto bits) { return real(float16_format.decode(bits)); }); break;
    case bfloat16:
      each(std::uint16_t{}, [&](auto bits) { return real(bfloat16_format.decode(bits)); });
      break;
    case float32: each(float{}, real); break;
    case float64: each(double{}, real); break;
    case complex64: each(std::array<float, 2>{}, [&](auto z) { return convert(z[0], z[1]); }); break;
    case complex128: each(std::array<double, 2>{}, [&](auto z) { return convert(z[0], z[1]); }); break;
  }
  return values;
}

template <class T>
std::vector<T> read_as(const Array& array) {
  return read_all<T>(array, [](auto real, auto imag) { return from_parts<T>(real, imag); });
}

template <class T>
std::optional<T> initial_as(const Case& call) {
  if (!call.initial) return std::nullopt;
  const Array initial = array_of(*call.initial);
  // A whole number given as a float may be negative, and so cannot be cast straight to an unsigned type.
  if constexpr (std::is_unsigned_v<T>) {
    if (to_doubles(initial)[0] < 0) return static_cast<T>(read_as<std::int64_t>(initial)[0]);
  }
  return read_as<T>(initial)[0];
}

template <class T>
void write(Array& array, std::int64_t index, T value) {
  if constexpr (std::is_class_v<T>) {
    write(array, 2 * index, value.real);
    write(array, 2 * index + 1, value.imag);
  } else if constexpr (std::is_integral_v<T>) {
    array.set_bits(index, value);
  } else {
    array.set_number(index, std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value);
  }
}

// Calls `visit(number, line, place)` with a copy of each line, in row-major order of the other axes.
// Element i of the line is `values[place(i)]`.
template <class T>
void for_each_line(const Case& call, const std::vector<T>& values, const auto& visit) {
  const Dims strides = row_major_strides(call.shape);
  Dims along = call.shape;
  Dims across = call.shape;
  for (int axis = 0; axis < call.shape.size(); ++axis) (call.runs_along(axis) ? across : along)[axis] = 1;

  std::vector<std::int64_t> steps;
  steps.reserve(call.line_length());
  for_each_offset(along, strides, [&](std::int64_t step) { steps.push_back(step); });
  if (call.reverse) std::ranges::reverse(steps);

  std::vector<T> line(steps.size());
  std::int64_t number = 0;
  for_each_offset(across, strides, [&](std::int64_t start) {
    const auto place = [&](std::int64_t i) { return start + steps[i]; };
    for (std::int64_t i = 0; i < std::ssize(line); ++i) line[i] = values[place(i)];
    visit(number++, line, place);
  });
}

// `of_nothing` is the result of no elements, `initial` goes onto every other, and `finish` makes each a
// number.
template <class T>
Array fold(const Case& call, const std::vector<T>& values, const T& of_nothing,
           const std::optional<T>& initial, const auto& combine, const auto& finish) {
  Array result(call.out_type(), call.out_shape());
  const auto finished = [&](T total) { return finish(initial ? combine(*initial, total) : total); };
  for_each_line(call, values, [&](std::int64_t number, std::vector<T>& line, const auto& place) {
    const std::int64_t n = std::ssize(line);
    if (call.form == reduction) {
      write(result, number, n == 0 ? finish(of_nothing) : finished(tree_reduce(line.data(), n, combine)));
      return;
    }
    tree_scan(line.data(), n, combine);
    for (std::int64_t i = 0; i < n; ++i) {
      const std::int64_t last = call.form == exclusive ? i - 1 : i;
      write(result, place(i), last < 0 ? finish(of_nothing) : finished(line[last]));
    }
  });
  return result;
}

template <class T>
Array fold(const Case& call, const std::vector<T>& values, T identity, const auto& combine) {
  const std::optional<T> initial = initial_as<T>(call);
  return fold(call, values, initial.value_or(identity), initial, combine, [](T total) { return total; });
}

// mean, var, std, norm and logsumexp.
Array statistic_reference(const Case& call, const Array& input);

}  // namespace treefold::test
