#include "support/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "support/halves.hpp"
#include "support/hash_operator.hpp"
#include "support/order.hpp"

namespace treefold::test {
namespace {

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
  Array initial(call.initial->dtype(), {});
  std::memcpy(initial.bytes.data(), call.initial->data(), initial.bytes.size());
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

template <class T>
Array fold(const Case& call, const std::vector<T>& values, T identity, const auto& combine) {
  Array result(call.out_type(), call.out_shape());
  const std::optional<T> initial = initial_as<T>(call);
  const T of_nothing = initial.value_or(identity);
  const auto finished = [&](T total) { return initial ? combine(*initial, total) : total; };
  for_each_line(call, values, [&](std::int64_t number, std::vector<T>& line, const auto& place) {
    const std::int64_t n = std::ssize(line);
    if (call.form == reduction) {
      write(result, number, n == 0 ? of_nothing : finished(tree_reduce(line.data(), n, combine)));
      return;
    }
    tree_scan(line.data(), n, combine);
    for (std::int64_t i = 0; i < n; ++i) {
      const std::int64_t last = call.form == exclusive ? i - 1 : i;
      write(result, place(i), last < 0 ? of_nothing : finished(line[last]));
    }
  });
  return result;
}

// Whether a later element takes over from the best so far: the first NaN wins, and -0 is below +0.
template <class T>
bool beats(T later, T best, bool least) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(best) || std::isnan(later)) return !std::isnan(best);
    if (later == best) return std::signbit(later) == least && std::signbit(best) != least;
  }
  return least ? later < best : later > best;
}

template <class T>
Array find_positions(const Case& call, const std::vector<T>& values) {
  Array result(int64, call.out_shape());
  const std::optional<T> initial = initial_as<T>(call);
  for_each_line(call, values, [&](std::int64_t number, const std::vector<T>& line, const auto& /*place*/) {
    T best = initial ? *initial : line.at(0);
    std::int64_t position = initial ? -1 : 0;
    for (std::int64_t i = 0; i < std::ssize(line); ++i) {
      if (!beats(line[i], best, call.op == Op::argmin)) continue;
      best = line[i];
      position = i;
    }
    result.set(number, position);
  });
  return result;
}

template <class T>
Array compare(const Case& call, const Array& input) {
  if (is_arg(call.op)) return find_positions(call, read_as<T>(input));
  const bool least = call.op == Op::min;
  T identity{};
  if constexpr (std::is_floating_point_v<T>) {
    identity = least ? std::numeric_limits<T>::infinity() : -std::numeric_limits<T>::infinity();
  } else {
    const T end = least ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
    identity = end >> (64 - 8 * size_of(call.out_type()));
  }
  return fold(call, read_as<T>(input), identity, [least](T a, T b) { return beats(b, a, least) ? b : a; });
}

template <class T>
Array calculate(const Case& call, const Array& input) {
  if (call.op == Op::sum) return fold(call, read_as<T>(input), T{0}, [](T a, T b) { return a + b; });
  return fold(call, read_as<T>(input), T{1}, [](T a, T b) { return a * b; });
}

Array decide(const Case& call, const Array& input) {
  using T = std::uint8_t;
  const bool every = call.op == Op::all || call.op == Op::prod || call.op == Op::min;
  return fold(call, read_all<T>(input, [](auto real, auto imag) { return real != 0 || imag != 0; }),
              static_cast<T>(every), [every](T a, T b) { return static_cast<T>(every ? a & b : a | b); });
}

}  // namespace

Array reference(const Case& call, const Array& input) {
  if (call.out_type() == boolean) return decide(call, input);
  const DType type = is_arg(call.op) ? call.in : call.out_type();
  if (needs_order(call.op)) {
    if (is_real(type)) return type == float64 ? compare<double>(call, input) : compare<float>(call, input);
    return is_signed(type) ? compare<std::int64_t>(call, input) : compare<std::uint64_t>(call, input);
  }
  if (is_real(type)) return type == float64 ? calculate<double>(call, input) : calculate<float>(call, input);
  if (type == complex64) return calculate<Pair<float>>(call, input);
  if (type == complex128) return calculate<Pair<double>>(call, input);
  // The low bits of a sum or product depend on low bits alone, so one width serves every integer.
  return calculate<std::uint64_t>(call, input);
}

Array hash_reference(const Case& call, const Array& input) {
  return fold(call, read_as<std::uint64_t>(input), Hash::of_nothing,
              [](std::uint64_t a, std::uint64_t b) { return Hash::combine(a, b); });
}

std::vector<double> to_doubles(const Array& array) { return read_as<double>(array); }

}  // namespace treefold::test
