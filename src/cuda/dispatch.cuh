// Picks the kernels for a built-in operator. General tiles that convert on load serve every pair of types.
// The common inputs also get kernels of their own, in all three strategies.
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
  using Reduce = List<bool, std::uint8_t, std::int32_t>;
  using WideningScan = List<bool, std::int32_t>;
};
template <>
struct NarrowInputs<Extremum<float>> : NarrowInputs<void> {
  using Reduce = List<Float16, BFloat16>;
};
template <>
struct NarrowInputs<ArgExtremum<float>> : NarrowInputs<Extremum<float>> {};

// Products and complex sums are rare, and near memory speed on the general tiles.
template <Family family, class Operator>
inline constexpr bool has_own_kernels = family != Family::product && !is_complex<typename Operator::Value>;

// Calls `visitor(Tag<T>{})` and returns its answer if `type` is one of the list.
template <class... Types, class Visitor>
bool visit_listed(List<Types...> /*list*/, [[maybe_unused]] DType type,
                  [[maybe_unused]] const Visitor& visitor) {
  return ((type == dtype_of<Types> && visitor(Tag<Types>{})) || ...);
}

template <class Stored, class General, class Sink>
auto typed_task(const General& general, const Sink& sink) {
  using Operator = typename General::Operator;
  return Task<Operator, Load<typename Operator::Value, Stored>, Sink>{
      general.op, {static_cast<const Stored*>(general.source.data)}, sink, general.outside};
}

template <Family family>
void reduce_builtin(const Backend& backend, const Job& job, const Lines& lines) {
  visit_operator<family>(job, [&]<class Operator>(const Operator& op) {
    const auto general = converting_task(job, op);
    const auto typed = [&]<class Stored>(Tag<Stored>) {
      reduce_lines(backend, typed_task<Stored>(general, general.sink), lines);
      return true;
    };
    if constexpr (has_own_kernels<family, Operator>) {
      if (request_for(Algorithm::reduce, general).in.plain && typed(Tag<typename Operator::Value>{})) return;
    }
    if (!visit_listed(typename NarrowInputs<Operator>::Reduce{}, job.in_type, typed))
      reduce_lines(backend, general, lines);
  });
}

template <Family family>
void scan_builtin(const Backend& backend, const Job& job, const Lines& lines, ScanKind kind) {
  visit_operator<family>(job, [&]<class Operator>(const Operator& op) {
    using Output = typename Operator::Output;
    const auto general = converting_task(job, op);
    const Request request = request_for(Algorithm::scan, general);
    const auto same_type = [&]<class Stored>(Tag<Stored>) {
      scan_lines(backend, typed_task<Stored>(general, Store<Output, Stored>{static_cast<Stored*>(job.out)}),
                 lines, kind);
      return true;
    };
    const auto widening = [&]<class Stored>(Tag<Stored>) {
      return scan_directly(backend, typed_task<Stored>(general, Store<Output>{static_cast<Output*>(job.out)}),
                           lines, kind);
    };
    if constexpr (has_own_kernels<family, Operator> && family != Family::truth) {
      if (request.in.plain && request.out.plain && same_type(Tag<Output>{})) return;
    }
    if (job.in_type == job.out_type &&
        visit_listed(typename NarrowInputs<Operator>::Scan{}, job.in_type, same_type))
      return;
    if (request.out.plain &&
        visit_listed(typename NarrowInputs<Operator>::WideningScan{}, job.in_type, widening))
      return;
    scan_lines(backend, general, lines, kind);
  });
}

}  // namespace treefold::detail::gpu
