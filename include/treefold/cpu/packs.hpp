// An operator applied to a pack of accumulators at once. The kernels are written once, against this
// interface.
//
// Floating-point sums, products and recurrences fill a vector, since their order needs shuffles that no
// compiler finds. Every other operator has packs of one, in plain loops that the compiler vectorises where it
// may.
#pragma once

#include "treefold/core/order.hpp"  // always inlined, so it can take this instruction set's vectors
#include "treefold/cpu/target.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

#ifdef TREEFOLD_CPU_AVX2
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

// Only a scan along a line has enough additions for each byte to gain from AVX-512.
#ifdef TREEFOLD_CPU_AVX512
inline constexpr int scanned_vector_bytes = 64;
#else
inline constexpr int scanned_vector_bytes = vector_bytes;
#endif

// Asks for the memory that a forward stream will reach soon after these `count` elements. That may lie past
// the array's end, since a prefetch cannot fault.
template <int count, int distance = prefetch_bytes, class T>
TREEFOLD_HOST_INLINE void prefetch_after(const T* elements) {
  const char* ahead = reinterpret_cast<const char*>(elements) + distance;
  TREEFOLD_UNROLL
  for (std::size_t byte = 0; byte < count * sizeof(T); byte += cache_line_bytes)
    __builtin_prefetch(ahead + byte);
}

// Stores past the caches are not ordered with later ones, such as that which says that a thread is done.
TREEFOLD_HOST_INLINE void complete([[maybe_unused]] Stores stores) {
#ifdef __SSE2__
  if (stores == Stores::past_caches) _mm_sfence();
#endif
}

template <class Operator>
struct Singles {
  using Accumulator = typename Operator::Accumulator;
  using Pack = Accumulator;
  static constexpr int lanes = 1;

  Operator op;

  TREEFOLD_INLINE Pack enter(const typename Operator::Value* values, std::int64_t position) const {
    return op.enter(*values, position);
  }
  TREEFOLD_INLINE Pack operator()(const Pack& earlier, const Pack& later) const { return op(earlier, later); }
  TREEFOLD_INLINE void finish(const Pack& pack, typename Operator::Output* results) const {
    *results = op.finish(pack);
  }

  template <int count>
  TREEFOLD_INLINE void finish_run(const Pack* run, typename Operator::Output* results,
                                  Stores /*stores*/) const {
    TREEFOLD_UNROLL
    for (int i = 0; i < count; ++i) finish(run[i], results + i);
  }

  TREEFOLD_INLINE Pack load(const Accumulator* from) const { return *from; }
  TREEFOLD_INLINE void store(const Pack& pack, Accumulator* to) const { *to = pack; }
  // Every lane the same.
  TREEFOLD_INLINE Pack spread(const Accumulator& accumulator) const { return accumulator; }
  TREEFOLD_INLINE Pack spread_last(const Pack& pack) const { return pack; }
  TREEFOLD_INLINE Accumulator last(const Pack& pack) const { return pack; }
  // The inclusive scan of the lanes.
  TREEFOLD_INLINE Pack prefixes(const Pack& pack) const { return pack; }
  // Moves each lane up by one, and fills the first with the last of `before`.
  TREEFOLD_INLINE Pack shift_in(const Pack& before, const Pack& /*pack*/) const { return before; }
};

// In vectors.hpp.
template <class Operator, int bytes = vector_bytes>
struct Vectors;

template <class Operator, int bytes = vector_bytes>
inline constexpr bool fills_vectors =
    is_one_of<Operator, Sum<float>, Sum<double>, Sum<Complex<float>>, Sum<Complex<double>>, Product<float>,
              Product<double>, Compose<float>, Compose<double>> &&
    sizeof(typename Operator::Accumulator) < bytes && bytes >= 16;

// Vectors of this size if the operator has them.
template <class Operator, int bytes = vector_bytes>
using Packs = std::conditional_t<fills_vectors<Operator, bytes>, Vectors<Operator, bytes>, Singles<Operator>>;

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
