// docs/formulas.md, written out plainly. It shares no code with the library.
#include <functional>
#include <numbers>

#include "support/reference_parts.hpp"

namespace treefold::test {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class T>
T by_width(double single, double twice) {
  return static_cast<T>(sizeof(T) == 4 ? single : twice);
}
template <class T>
T log2_high() {
  return by_width<T>(0x1.62e4p-1, 0x1.62e42feep-1);
}
template <class T>
T log2_low() {
  return by_width<T>(0x1.7f7d1cp-20, 0x1.a39ef35793c76p-33);
}

template <class T>
T own_exp(T x) {
  if (!(x >= by_width<T>(-104, -746))) return 0;
  const T k = std::rint(x * static_cast<T>(std::numbers::log2e));
  const T r = (x - k * log2_high<T>()) - k * log2_low<T>();
  T series = 0;
  for (int n = sizeof(T) == 4 ? 7 : 13; n >= 2; --n)
    series = static_cast<T>(1 / std::round(std::tgamma(n + 1))) + r * series;
  return std::ldexp(1 + (r + r * r * series), static_cast<int>(k));
}

template <class T>
T own_log1p(T t) {
  const T u = 1 + t;
  int k = 0;
  while (std::ldexp(u, -k) >= static_cast<T>(std::numbers::sqrt2)) ++k;
  const T f = (std::ldexp(u, -k) - 1) + std::ldexp(t - (u - 1), -k);
  const T s = f / (2 + f);
  T series = 0;
  for (int n = sizeof(T) == 4 ? 4 : 10; n >= 1; --n)
    series = s * s * (static_cast<T>(2.0 / (2 * n + 1)) + series);
  return static_cast<T>(k) * log2_high<T>() + (f - (s * (f - series) - static_cast<T>(k) * log2_low<T>()));
}

template <class T>
Array log_sum_exp(const Case& call, const Array& input) {
  struct State {
    T m;
    T t;
  };
  const auto combine = [](State a, State b) {
    if (b.m > a.m || std::isnan(b.m)) std::swap(a, b);
    return State{a.m, a.t + (1 + b.t) * own_exp<T>(b.m - a.m)};
  };
  std::optional<State> initial;
  if (const auto given = initial_as<T>(call)) initial = {*given, 0};
  return fold(call,
              read_all<State>(input, [](auto real, auto /*imag*/) { return State{static_cast<T>(real), 0}; }),
              initial.value_or(State{-std::numeric_limits<T>::infinity(), 0}), initial, combine,
              [](State total) { return total.t == 0 ? total.m : total.m + own_log1p(total.t); });
}

template <class T>
Array two_norm(const Case& call, const Array& input) {
  using Sums = std::array<T, 3>;
  const T scale = by_width<T>(0x1p86, 0x1p600);
  const auto square = [&](T x) -> Sums {
    if (std::abs(x) < by_width<T>(0x1p-50, 0x1p-480)) return {(x * scale) * (x * scale), 0, 0};
    if (std::abs(x) > by_width<T>(0x1p32, 0x1p480)) return {0, 0, (x / scale) * (x / scale)};
    return {0, x * x, 0};
  };
  const auto combine = [](Sums a, Sums b) { return Sums{a[0] + b[0], a[1] + b[1], a[2] + b[2]}; };
  const auto enter = [&](auto real, auto imag) {
    return combine(square(static_cast<T>(real)), square(static_cast<T>(imag)));
  };
  return fold<Sums>(call, read_all<Sums>(input, enter), {}, std::nullopt, combine, [&](Sums total) {
    const auto [small, medium, large] = total;
    if (large != 0) return std::sqrt(large + medium / scale / scale) * scale;
    return medium == 0 ? std::sqrt(small) / scale : std::sqrt(medium + small / scale / scale);
  });
}

// A real number is taken as a complex one, whose imaginary part then adds only zeros.
template <class T>
Array average(const Case& call, const Array& input) {
  Array result(call.out_type(), call.out_shape());
  for_each_line(
      call, read_as<Pair<T>>(input), [&](std::int64_t number, std::vector<Pair<T>>& line, const auto&) {
        const auto skipped = [&](Pair<T> x) {
          return call.skip_nan && (std::isnan(x.real) || std::isnan(x.imag));
        };
        const auto count = static_cast<double>(std::ssize(line) - std::ranges::count_if(line, skipped));
        const auto sum_over = [&](double divisor, const auto& term) -> Pair<double> {
          if (divisor <= 0) return {not_a_number, not_a_number};
          std::vector<Pair<T>> terms;
          terms.reserve(line.size());
          for (const Pair<T> x : line) terms.push_back(skipped(x) ? Pair<T>{} : term(x));
          const Pair<T> sum = tree_reduce(terms.data(), std::ssize(terms), std::plus{});
          return {sum.real / divisor, sum.imag / divisor};
        };
        const Pair<double> mean = sum_over(count, [](Pair<T> x) { return x; });
        if (call.op == Op::mean)
          return is_complex(call.out_type()) ? write(result, number, mean) : write(result, number, mean.real);
        const double variance = sum_over(count - call.ddof, [&](Pair<T> x) {
                                  const T real = x.real - static_cast<T>(mean.real);
                                  const T imag = x.imag - static_cast<T>(mean.imag);
                                  return Pair<T>{real * real + imag * imag, 0};
                                }).real;
        write(result, number, call.op == Op::std ? std::sqrt(variance) : variance);
      });
  return result;
}

template <class T>
Array statistic_in(const Case& call, const Array& input) {
  if (call.op == Op::logsumexp) return log_sum_exp<T>(call, input);
  return call.op == Op::norm ? two_norm<T>(call, input) : average<T>(call, input);
}

// Calls `visit` with a zero of the type in which results of `type` accumulate.
Array with_accumulator(DType type, const auto& visit) {
  if (type == complex64) return visit(Pair<float>{});
  if (type == complex128) return visit(Pair<double>{});
  if (!is_real(type)) return visit(std::uint64_t{});
  return type == float64 ? visit(0.0) : visit(0.0F);
}

template <class T>
T value_of(const Coefficient& factor) {
  const T whole = read_as<T>(array_of(factor.numerator))[0];
  const auto part = [&]<class Real>(Real value) -> Real {
    if (factor.denominator) value /= read_as<Real>(array_of(*factor.denominator))[0];
    return factor.negated ? -value : value;
  };
  if constexpr (std::is_class_v<T>) {
    return {part(whole.real), part(whole.imag)};
  } else {
    return part(whole);
  }
}

template <class T>
bool equals(T value, int number) {
  if constexpr (std::is_class_v<T>) {
    return equals(value.real, number) && value.imag == 0;
  } else {
    return value == static_cast<T>(number);
  }
}

}  // namespace

Array statistic_reference(const Case& call, const Array& input) {
  return part_of(call.out_type()) == float64 ? statistic_in<double>(call, input)
                                             : statistic_in<float>(call, input);
}

Array dot_reference(const Case& call, const Array& x, const Array& y) {
  return with_accumulator(call.out_type(), [&]<class T>(T zero) {
    std::vector<T> products = read_as<T>(x);
    std::ranges::transform(products, read_as<T>(y), products.begin(), std::multiplies{});
    return fold(call, products, zero, std::plus{});
  });
}

Array recurrence_reference(const Case& call, const Array& a, const Array& b,
                           const std::optional<Array>& starts) {
  return with_accumulator(call.out_type(), [&]<class T>(T /*zero*/) {
    using Map = std::pair<T, T>;
    std::vector<Map> maps(b.size());
    std::ranges::transform(read_as<T>(a), read_as<T>(b), maps.begin(),
                           [](T factor, T term) { return Map(factor, term); });
    const std::vector<T> before = starts ? read_as<T>(*starts) : std::vector<T>();
    Array result(call.out_type(), call.shape);
    for_each_line(call, maps, [&](std::int64_t number, std::vector<Map>& line, const auto& place) {
      if (starts && !line.empty()) line[0].second = line[0].first * before[number] + line[0].second;
      tree_scan(line.data(), std::ssize(line), [](Map earlier, Map later) {
        return Map(earlier.first * later.first, later.first * earlier.second + later.second);
      });
      for (std::int64_t i = 0; i < std::ssize(line); ++i) write(result, place(i), line[i].second);
    });
    return result;
  });
}

Array axpby_reference(const Coefficient& alpha, const Array& x, const Coefficient& beta, const Array& y) {
  return with_accumulator(y.type, [&]<class T>(T /*zero*/) {
    const auto times = [](T factor, T value) { return equals(factor, 1) ? value : factor * value; };
    const T a = value_of<T>(alpha);
    const T b = value_of<T>(beta);
    const std::vector<T> xs = read_as<T>(x);
    const std::vector<T> ys = read_as<T>(y);
    Array result(y.type, y.shape);
    for (std::int64_t i = 0; i < std::ssize(ys); ++i)
      write(result, i, equals(b, 0) ? times(a, xs[i]) : times(a, xs[i]) + times(b, ys[i]));
    return result;
  });
}

}  // namespace treefold::test
