// Picks the kernels for a built-in operator. General tiles that convert on load serve every pair of types.
// The common inputs also get kernels of their own.
#pragma once

#include "cuda/dispatch.hpp"
#include "treefold/cuda/run.cuh"

namespace treefold::detail::gpu {

template <class... Types>
struct List {};

// The inputs with kernels of their own, besides the operator's own type. `Scan` gives the input's type back,
// and `WideningScan` the operator's.
template <class Operator>
struct NarrowInputs {
  using Reduce = List<>;
  using Scan = List<>;
  using WideningScan = List<>;
};
template <>
struct NarrowInputs<Sum<float>> : NarrowInputs<void> {
  using Reduce = List<Float16, BFloat16>;
  using Scan = Reduce;
};
template <>
struct NarrowInputs<Sum<std::uint64_t>> : NarrowInputs<void> {
  using Reduce = List<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t>;
  using WideningScan = Reduce;
};
template <>
struct NarrowInputs<Extremum<float>> : NarrowInputs<void> {
  using Reduce = List<Float16, BFloat16>;
};
template <>
struct NarrowInputs<ArgExtremum<float>> : NarrowInputs<Extremum<float>> {};
template <>
struct NarrowInputs<Norm<float>> : NarrowInputs<Extremum<float>> {};
template <>
struct NarrowInputs<LogSumExp<float>> : NarrowInputs<Extremum<float>> {};

// Products and complex numbers are rare, and near memory speed on the general tiles.
template <Family family, class Value>
inline constexpr bool has_own_kernels = family != Family::product && !is_complex<Value> &&
                                        (family != Family::dot || std::is_floating_point_v<Value>);

// The statistics leave short rows and narrow columns to the general tiles, which saves a third of their
// kernels.
constexpr bool has_own_tiles(Family family) { return family <= Family::truth; }

// Calls `visitor(Tag<T>{})` and returns its answer if `type` is one of the list.
template <class... Types, class Visitor>
bool visit_listed(List<Types...> /*list*/, [[maybe_unused]] DType type,
                  [[maybe_unused]] const Visitor& visitor) {
  return ((type == dtype_of<Types> && visitor(Tag<Types>{})) || ...);
}

// The source with its arrays typed as Stored.
template <class Stored, class Value>
Load<Value, Stored> typed_source(const LoadAny<Value>& source) {
  return {static_cast<const Stored*>(source.data)};
}
template <class Stored, class Function, class Value, class Second>
auto typed_source(const Mapped<Function, LoadAny<Value>, Second>& source) {
  using Typed = Load<Value, Stored>;
  if constexpr (is_typed_at_run_time<Second>) {
    return Mapped<Function, Typed, Typed>{source.function, typed_source<Stored>(source.first),
                                          typed_source<Stored>(source.second)};
  } else {
    return Mapped<Function, Typed, Second>{source.function, typed_source<Stored>(source.first),
                                           source.second};
  }
}

template <class Stored, class General, class Sink>
auto typed_task(const General& general, const Sink& sink) {
  auto source = typed_source<Stored>(general.source);
  return Task<typename General::Operator, decltype(source), Sink>{general.op, source, sink, general.outside};
}

template <class Source>
struct InputValue : Tag<ValueOf<Source>> {};
template <class Function, class First, class Second>
struct InputValue<Mapped<Function, First, Second>> : InputValue<First> {};

// Whether the job's inputs can be loaded as they are, by kernels for the first one's type.
template <Family family>
bool may_be_typed(const Job& job) {
  if (family == Family::dot || family == Family::recurrence) return job.in2_type == job.in_type;
  return !job.skip_nan || family == Family::counted || family == Family::extremum ||
         family == Family::arg_extremum;
}

template <class Value>
bool is_stored_as(DType type) {
  return Staging<LoadAny<Value>, Value>::facts({nullptr, type}).plain;
}

template <Family family>
void reduce_builtin(const Backend& backend, const Job& job, const Lines& lines) {
  visit_task<family>(job, [&]<class General>(const General& general) {
    using Value = typename InputValue<typename General::Source>::Type;
    const auto typed = [&]<class Stored>(Tag<Stored>) {
      const auto task = typed_task<Stored>(general, general.sink);
      if constexpr (has_own_tiles(family)) {
        reduce_lines(backend, task, lines);
        return true;
      } else {
        return reduce_directly(backend, task, lines);
      }
    };
    if constexpr (has_own_kernels<family, Value>) {
      if (may_be_typed<family>(job)) {
        if (is_stored_as<Value>(job.in_type) && typed(Tag<Value>{})) return;
        if (visit_listed(typename NarrowInputs<typename General::Operator>::Reduce{}, job.in_type, typed))
          return;
      }
    }
    reduce_lines(backend, general, lines);
  });
}

// Returns false if the job's types have no kernels of their own, or those decline the lines.
template <Family family, class General>
bool scan_typed(const Backend& backend, const Job& job, const General& general, const Lines& lines,
                ScanKind kind) {
  using Value = typename InputValue<typename General::Source>::Type;
  using Narrow = NarrowInputs<typename General::Operator>;
  const auto same_type = [&]<class Stored>(Tag<Stored>) {
    const Store<Value, Stored> sink = {static_cast<Stored*>(job.out)};
    if constexpr (family == Family::recurrence) {
      return scan_directly(backend,
                           typed_task<Stored>(general, MappedSink<TermOf, Store<Value, Stored>>{{}, sink}),
                           lines, kind);
    } else if constexpr (has_own_tiles(family)) {
      scan_lines(backend, typed_task<Stored>(general, sink), lines, kind);
      return true;
    } else {
      return scan_directly(backend, typed_task<Stored>(general, sink), lines, kind);
    }
  };
  const auto widening = [&]<class Stored>(Tag<Stored>) {
    return scan_directly(backend, typed_task<Stored>(general, Store<Value>{static_cast<Value*>(job.out)}),
                         lines, kind);
  };
  if (is_stored_as<Value>(job.in_type) && is_stored_as<Value>(job.out_type)) return same_type(Tag<Value>{});
  if (job.in_type == job.out_type) return visit_listed(typename Narrow::Scan{}, job.in_type, same_type);
  return is_stored_as<Value>(job.out_type) &&
         visit_listed(typename Narrow::WideningScan{}, job.in_type, widening);
}

template <Family family>
void scan_builtin(const Backend& backend, const Job& job, const Lines& lines, ScanKind kind) {
  visit_task<family>(job, [&]<class General>(const General& general) {
    if constexpr (has_own_kernels<family, typename InputValue<typename General::Source>::Type> &&
                  family != Family::truth) {
      if (may_be_typed<family>(job) && scan_typed<family>(backend, job, general, lines, kind)) return;
    }
    scan_lines(backend, general, lines, kind);
  });
}

}  // namespace treefold::detail::gpu
