// Turns a job's run-time tags into a task that serves every pair of types, by converting on load and on
// store. Back ends may then pick a faster source and sink.
#pragma once

#include <cstdint>
#include <type_traits>

#include "backend.hpp"
#include "treefold/core/affine.hpp"
#include "treefold/core/fill.hpp"

namespace treefold::detail {

template <Family family>
using FamilyTag = std::integral_constant<Family, family>;

constexpr bool has_reduction(Family family) { return family != Family::recurrence; }
constexpr bool has_scan(Family family) {
  using enum Family;
  return family == sum || family == product || family == extremum || family == truth ||
         family == log_sum_exp || family == recurrence;
}

// Calls `visitor(FamilyTag<family>{})`.
template <int index = 0, class Visitor>
void visit_family(Family family, const Visitor& visitor) {
  constexpr auto candidate = static_cast<Family>(index);
  if (family == candidate) return visitor(FamilyTag<candidate>{});
  if constexpr (candidate != Family::recurrence) visit_family<index + 1>(family, visitor);
}

// Whether a family has kernels for the working type T.
template <Family family, class T>
constexpr bool works_in() {
  using enum Family;
  const bool integer = is_one_of<T, std::uint32_t, std::uint64_t>;
  const bool real = std::is_floating_point_v<T>;
  if (family == truth) return std::is_same_v<T, bool>;
  if (family == extremum || family == arg_extremum) return integer || real;
  if (family == log_sum_exp) return real;
  return real || is_complex<T> || (integer && (family == sum || family == product || family == dot));
}

template <class Operator, class Source>
auto task_of(const Job& job, const Prepared<Operator>& prepared, const Source& source) {
  return Task<Operator, Source, StoreAny<typename Operator::Output>>{
      prepared.op, source, {job.out, job.out_type}, prepared.outside};
}

template <class Task>
Fill<typename Task::Sink> fill_of(const Job& job, const Task& /*task*/) {
  return {job.fill.has_value(), Number::of(job.fill.value_or(0))};
}

template <class T>
auto recurrence_task(const Job& job) {
  const StartingValues<T> starts = {job.initial || job.starts != nullptr,
                                    value_as<T>(job.initial.value_or(0)), job.starts, job.out_type};
  const MakeAffine<T> make = {job.factor.has_value(), value_as<T>(job.factor.value_or(0))};
  return Task<Compose<T>, Mapped<MakeAffine<T>, LoadAny<T>, LoadAny<T>>, MappedSink<TermOf, StoreAny<T>>>{
      {starts},
      {make, {job.in, job.in_type}, {job.in2, job.in2_type}},
      {{}, {job.out, job.out_type}},
      {.start = {}, .offset = job.offset, .totals = static_cast<const Affine<T>*>(job.totals)}};
}

template <class T>
Prepared<CountedSum<T>> counted_sum(const Job& job) {
  return {{}, {.start = {}, .keeps_totals = job.keeps_totals, .average = job.average}};
}

template <Family family, class T, class Visitor>
void visit_task_in(const Job& job, const Visitor& visitor) {
  [[maybe_unused]] const LoadAny<T> in = {job.in, job.in_type};
  [[maybe_unused]] const Load<T> means = {static_cast<const T*>(job.in2)};
  if constexpr (family == Family::recurrence) {
    visitor(recurrence_task<T>(job));
  } else if constexpr (family == Family::dot) {
    visitor(task_of(job, prepare<Family::sum, T>(job),
                    Mapped<Multiply, LoadAny<T>, LoadAny<T>>{{}, in, {job.in2, job.in2_type}}));
  } else if constexpr (family == Family::deviation) {
    visitor(task_of(job, prepare<Family::sum, RealOf<T>>(job),
                    Mapped<SquaredDeviation, LoadAny<T>, Load<T>>{{}, in, means}));
  } else if constexpr (family == Family::counted) {
    if (!takes_two_passes(job.op))
      return visitor(task_of(job, counted_sum<T>(job), Mapped<CountUnlessNan, LoadAny<T>>{{}, in}));
    visitor(task_of(job, counted_sum<RealOf<T>>(job),
                    Mapped<CountUnlessNan, LoadAny<T>, Load<T>>{{}, in, means}));
  } else if constexpr (family == Family::extremum || family == Family::arg_extremum) {
    visitor(task_of(job, prepare<family, T>(job), in));
  } else {
    visitor(task_of(job, prepare<family, T>(job), LoadAnySkipping<T>{in, job.skip_nan, identity_of<T>(job)}));
  }
}

// Calls `visitor(task)`. The job must be of this family.
template <Family family, class Visitor>
void visit_task(const Job& job, const Visitor& visitor) {
  visit_dtype(working_dtype(job.op, job.in_type, job.out_type), [&]<class T>(Tag<T>) {
    if constexpr (works_in<family, T>()) visit_task_in<family, T>(job, visitor);
  });
}

}  // namespace treefold::detail
