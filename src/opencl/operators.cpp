#include "opencl/operators.hpp"

#include "opencl/contract.hpp"

namespace treefold::detail::opencl {
namespace {

// By its bits, which no compiler or locale can read differently.
template <class T>
std::string literal(T value) {
  return join("tf_real_of(", bits_as<BitsOf<T>>(value), sizeof(T) == 8 ? "UL)" : "U)");
}

// c[n] + x * (c[n+1] + ...)
template <class T, int n = 2>
std::string exp_series_text() {
  std::string coefficient = literal(exp_coefficient<T, n>);
  if constexpr (n == FloatFacts<T>::exp_degree) {
    return coefficient;
  } else {
    return join("(", coefficient, " + x * ", exp_series_text<T, n + 1>(), ")");
  }
}

template <class T, int n = 1>
std::string log_series_text() {
  std::string coefficient = literal(log_coefficient<T, n>);
  if constexpr (n == FloatFacts<T>::log_terms) {
    return coefficient;
  } else {
    return join("(", coefficient, " + x * ", log_series_text<T, n + 1>(), ")");
  }
}

template <class T>
void define_constants(Recipe& recipe, Family family) {
  if (family == Family::norm) {
    recipe.define("TF_LEAST_MEDIUM", literal(Norm<T>::least_medium));
    recipe.define("TF_GREATEST_MEDIUM", literal(Norm<T>::greatest_medium));
    recipe.define("TF_UP", literal(Norm<T>::up));
    recipe.define("TF_DOWN", literal(Norm<T>::down));
  } else if (family == Family::log_sum_exp) {
    using Facts = FloatFacts<T>;
    recipe.define("TF_FRACTION_BITS", Facts::fraction_bits);
    recipe.define("TF_BIAS", Facts::bias);
    recipe.define("TF_LOG2_HIGH", literal(Facts::log2_high));
    recipe.define("TF_LOG2_LOW", literal(Facts::log2_low));
    recipe.define("TF_EXP_VANISHES_BELOW", literal(Facts::exp_vanishes_below));
    recipe.define("TF_LOG2_OF_E", literal(log2_of_e<T>));
    recipe.define("TF_ROOT_OF_HALF", literal(root_of_half<T>));
    recipe.define("TF_EXP_SERIES(x)", exp_series_text<T>());
    recipe.define("TF_LOG_SERIES(x)", log_series_text<T>());
  }
}

}  // namespace

BuiltinOperator builtin_operator(const Job& job) {
  const DType working = working_type(job);
  const auto bytes = static_cast<std::int64_t>(size_of(working));
  const bool integer = category(working) == Category::integer;
  if (job.op == Op::count) return {"count", 8, true};
  switch (job.family) {
    case Family::product: return {"product", bytes, integer};
    case Family::extremum: return {"extremum", bytes, true};
    case Family::arg_extremum: return {"arg_extremum", 16, true};
    case Family::truth: return {"truth", 4, true};
    case Family::norm: return {"norm", 3 * static_cast<std::int64_t>(size_of(real_part(working))), false};
    case Family::log_sum_exp: return {"log_sum_exp", 2 * bytes, false};
    case Family::counted: return {"counted_sum", std::max<std::int64_t>(bytes, 8) + 8, false};
    case Family::recurrence: return {"recurrence", 2 * bytes, false};
    default: return {"sum", bytes, integer};
  }
}

void add_builtin_operator(Recipe& recipe, const Job& job) {
  const DType working = working_type(job);
  const BuiltinOperator op = builtin_operator(job);
  recipe.work_in(working);
  recipe.define("TF_ACCUMULATOR_BYTES", op.accumulator_bytes);
  recipe.define("TF_ASSOCIATIVE", op.associative);
  recipe.define("TF_MOST_OUT_BYTES", 16);
  recipe.define("TF_AVERAGES", averages(job.op));
  recipe.define("TF_MULTIPLIES", job.family == Family::dot);
  recipe.define("TF_DEVIATES", takes_two_passes(job.op));
  if (real_part(working) == DType::float64) {
    define_constants<double>(recipe, job.family);
  } else {
    define_constants<float>(recipe, job.family);
  }
  recipe.include(join("operators/", op.file, ".cl"));
  if (job.family != Family::recurrence) recipe.include("source.cl");
}

}  // namespace treefold::detail::opencl
