#include "support/reference.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <type_traits>

#include "support/hash_operator.hpp"
#include "support/reference_parts.hpp"

namespace treefold::test {
namespace {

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
    T best = initial.value_or(0);
    std::int64_t position = -1;
    bool found = initial.has_value();
    for (std::int64_t i = 0; i < std::ssize(line); ++i) {
      if (call.skip_nan && std::isnan(line[i])) continue;
      if (found && !beats(line[i], best, call.op == Op::argmin)) continue;
      best = line[i];
      position = i;
      found = true;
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

Array count_elements(const Case& call, const Array& input) {
  const auto counts = [&](auto real, auto imag) {
    return !call.skip_nan || !(std::isnan(real) || std::isnan(imag));
  };
  return fold(call, read_all<std::uint64_t>(input, counts), std::uint64_t{0}, std::plus{});
}

Array with_identity_for_nan(Op op, Array input) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  double identity = op == Op::prod || op == Op::all ? 1 : 0;
  if (op == Op::min) identity = infinity;
  if (op == Op::max || op == Op::logsumexp) identity = -infinity;
  const auto values = read_as<Pair<double>>(input);
  const int parts = is_complex(input.type) ? 2 : 1;
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    if (!std::isnan(values[i].real) && !std::isnan(values[i].imag)) continue;
    for (int part = 0; part < parts; ++part) input.set_number(parts * i + part, part == 0 ? identity : 0);
  }
  return input;
}

}  // namespace

Array reference(const Case& call, const Array& input) {
  if (call.op == Op::count) return count_elements(call, input);
  if (call.skip_nan && !is_arg(call.op) && call.op != Op::mean && !is_spread(call.op)) {
    Case plain = call;
    plain.skip_nan = false;
    return reference(plain, with_identity_for_nan(call.op, input));
  }
  if (is_statistic(call.op)) return statistic_reference(call, input);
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

std::vector<std::int64_t> to_integers(const Array& array) { return read_as<std::int64_t>(array); }

}  // namespace treefold::test
