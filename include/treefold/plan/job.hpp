// A checked call with a built-in operator, typed at run time.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "treefold/core/builtin.hpp"
#include "treefold/core/float_mode.hpp"
#include "treefold/core/number.hpp"
#include "treefold/executor.hpp"
#include "treefold/plan/lines.hpp"
#include "treefold/plan/task.hpp"

namespace treefold::detail {

namespace cpu {
struct ErasedSource;
}
struct UserSource;

// The lines of a reduction may be empty, and the inputs then null.
struct Job {
  Family family;
  Op op;
  const void* in;
  DType in_type;
  void* out;
  DType out_type;
  const void* in2 = nullptr;  // a dot product's other array, a variance's means, or a recurrence's factors
  DType in2_type = {};
  bool skip_nan = false;

  // As in Outside.
  std::optional<Scalar> initial = std::nullopt;
  bool keeps_totals = false;
  std::uint64_t offset = 0;
  const void* totals = nullptr;
  Average average = {};

  // The result of an empty segment, with the type of `out`.
  std::optional<Scalar> fill = std::nullopt;

  // A recurrence's one factor, in place of `in2`, and its starting values, in place of `initial`.
  std::optional<Scalar> factor = std::nullopt;
  const void* starts = nullptr;

  // On the CPU, a user's function in place of `in`.
  const cpu::ErasedSource* computed = nullptr;
  // On OpenCL, a user's operator or function.
  const UserSource* source = nullptr;

  // As the caller named it: `op` may be what that comes to on bool, or its first pass.
  Op asked = op;
};

struct JobOptions {
  std::optional<Scalar> initial = std::nullopt;
  bool skip_nan = false;
  double ddof = 0;
};

// Checks the operator, the pair of types and the options. The job has no arrays yet. `call` starts each
// message.
Job checked_job(std::string_view call, Op op, DType in, DType out, const JobOptions& options);

// For a user's operator, which may have no identity.
void check_exclusive(std::string_view call, bool exclusive, bool has_start);

// Both do nothing if there are no results.
void reduce(const Executor& executor, Job job, const Lines& lines);
void scan(const Executor& executor, const Job& job, const Lines& lines, ScanKind kind);

inline LineOrder line_order(const Job& job) {
  if (finds_position(job.op)) return LineOrder::fixed;
  return compares(job.op) || category(job.out_type) <= Category::integer ? LineOrder::free : LineOrder::fixed;
}

// As `reduction_lines` takes it.
inline std::string_view lacking_identity(const Job& job) {
  return compares(job.asked) && !job.initial ? name(job.asked) : std::string_view();
}

// Converts as an element would be.
template <class Value>
Value value_as(const Scalar& scalar) {
  const StandardFloatMode mode;
  return read_as<Value>(scalar.data(), scalar.dtype());
}

template <class Value>
Value identity_of(const Job& job) {
  const DType type = finds_position(job.op) ? job.in_type : job.out_type;
  Value identity{};
  visit_dtype(type, [&]<class T>(Tag<T>) {
    if constexpr (convertible<T, Value>) identity = identity_of<Value, T>(job.op);
  });
  return identity;
}

template <class Operator>
struct Prepared {
  Operator op;
  Outside<typename Operator::Accumulator> outside;
};

// The job's operator on the working type T, and what lies outside its tree. The comparisons skip NaNs by
// themselves; for the others, the source must put the identity in their place.
template <Family family, class T>
auto prepare(const Job& job) {
  const bool signed_integers = is_signed_integer(finds_position(job.op) ? job.in_type : job.out_type);
  auto op = with_neutral(make_operator<family, T>(job.op, signed_integers));
  const StandardFloatMode mode;
  const auto start = op.enter(job.initial ? value_as<T>(*job.initial) : identity_of<T>(job), -1);
  if constexpr (family == Family::extremum) {
    if (job.skip_nan) op.nan_key = op.enter(identity_of<T>(job), 0);
  } else if constexpr (family == Family::arg_extremum) {
    if (job.skip_nan) op.extremum.nan_key = op.extremum.neutral();
  }
  using Accumulator = typename decltype(op)::Accumulator;
  return Prepared<decltype(op)>{op,
                                {start, job.initial.has_value(), job.keeps_totals, job.offset,
                                 static_cast<const KeptTotal<Accumulator>*>(job.totals), job.average}};
}

}  // namespace treefold::detail
