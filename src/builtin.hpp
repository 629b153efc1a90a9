// Turns a job's run-time tags into an operator type. Back ends pick the source and the sink.
#pragma once

#include <cstdint>

#include "backend.hpp"
#include "treefold/core/access.hpp"
#include "treefold/core/operators.hpp"
#include "treefold/cpu/float_mode.hpp"

namespace treefold::detail {

// Operators come in families so that each can be compiled in a file of its own.
enum class Family : std::uint8_t { sum, product, extremum, arg_extremum, truth };

constexpr Family family_of(Op op) {
  switch (op) {
    case Op::sum: return Family::sum;
    case Op::prod: return Family::product;
    case Op::min:
    case Op::max: return Family::extremum;
    case Op::argmin:
    case Op::argmax: return Family::arg_extremum;
    case Op::any:
    case Op::all: break;
  }
  return Family::truth;
}

// Calls `visitor(Tag<T>{})` with the type in which values of `type` are combined.
template <class Visitor>
void visit_working_type(DType type, Visitor&& visitor) {
  switch (type) {
    case DType::int64:
    case DType::uint64: return visitor(Tag<std::uint64_t>{});
    case DType::float16:
    case DType::bfloat16:
    case DType::float32: return visitor(Tag<float>{});
    case DType::float64: return visitor(Tag<double>{});
    case DType::complex64: return visitor(Tag<Complex<float>>{});
    case DType::complex128: return visitor(Tag<Complex<double>>{});
    default: return visitor(Tag<std::uint32_t>{});
  }
}

// Calls `visitor(op)` with the job's operator, which must be of this family.
template <Family family, class Visitor>
void visit_operator(const Job& job, Visitor&& visitor) {
  if constexpr (family == Family::truth) {
    visitor(Truth{job.op == Op::all ? 1U : 0U});
  } else {
    const DType type = family == Family::arg_extremum ? job.in_type : job.out_type;
    visit_working_type(type, [&]<class T>(Tag<T>) {
      if constexpr (family == Family::sum) {
        visitor(Sum<T>{});
      } else if constexpr (family == Family::product && is_complex<T>) {
        visitor(WithNeutral<Product<T>>{});
      } else if constexpr (family == Family::product) {
        visitor(Product<T>{});
      } else if constexpr (!is_complex<T>) {
        const bool least = job.op == Op::min || job.op == Op::argmin;
        const auto extremum =
            Extremum<T>::make(least ? Extreme::least : Extreme::greatest, is_signed_integer(type));
        if constexpr (family == Family::extremum) {
          visitor(extremum);
        } else {
          visitor(ArgExtremum<T>{extremum});
        }
      }
    });
  }
}

template <class Operator>
Outside<typename Operator::Accumulator> outside_of(const Job& job, const Operator& op) {
  using Value = typename Operator::Value;
  using Accumulator = typename Operator::Accumulator;
  const StandardFloatMode mode;
  Value start{};
  visit_dtype(job.start.dtype(), [&]<class T>(Tag<T>) {
    if constexpr (convertible<T, Value>)
      start = convert<Value>(read(static_cast<const T*>(job.start.data())));
  });
  return {op.enter(start, -1), job.has_initial, job.offset, static_cast<const Accumulator*>(job.totals)};
}

// The task that serves every pair of types, by converting on load and on store.
template <class Operator>
auto converting_task(const Job& job, const Operator& op) {
  return Task<Operator, LoadAny<typename Operator::Value>, StoreAny<typename Operator::Output>>{
      op, {job.in, job.in_type}, {job.out, job.out_type}, outside_of(job, op)};
}

}  // namespace treefold::detail
