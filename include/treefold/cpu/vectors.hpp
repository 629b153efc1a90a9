// Packs that fill a vector. Only the library's own build includes this: users' operators have packs of one,
// and nvcc cannot read it.
#pragma once

#include "treefold/cpu/packs.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

template <class T>
struct PartOfLane : PartOf<T> {};
template <class T>
struct PartOfLane<Affine<T>> : Tag<T> {};

// Operator is Sum, Product or Compose. A complex number or an affine map is one lane of two parts.
template <class Operator, int bytes>
struct Vectors {
  using Accumulator = typename Operator::Accumulator;
  using Part = typename PartOfLane<Accumulator>::Type;
  using Pack [[gnu::vector_size(bytes)]] = Part;
  static constexpr int lanes = bytes / static_cast<int>(sizeof(Accumulator));

  Operator op;

  TREEFOLD_HOST_INLINE Pack enter(const Accumulator* values, std::int64_t /*position*/) const {
    return load(values);
  }
  TREEFOLD_HOST_INLINE Pack operator()(Pack earlier, Pack later) const {
    if constexpr (std::is_same_v<Operator, Compose<Part>>) {
      return compose(earlier, later, EachPart{});
    } else {
      return std::is_same_v<Operator, Sum<Accumulator>> ? earlier + later : earlier * later;
    }
  }
  TREEFOLD_HOST_INLINE void finish(Pack pack, Accumulator* results) const { store(canonical(pack), results); }
  // One test for NaN, on the sum of the packs, is cheaper than replacing NaNs in each.
  template <int count>
  TREEFOLD_HOST_INLINE void finish_run(Pack* run, Accumulator* results, Stores stores) const {
    if (count == 1 || may_hold_nan(reduce_run<count>(Adding{}, run))) [[unlikely]] {
      TREEFOLD_UNROLL
      for (int i = 0; i < count; ++i) run[i] = canonical(run[i]);
    }
    if (stores == Stores::past_caches) {
      TREEFOLD_UNROLL
      for (int i = 0; i < count; ++i) store_past_caches(run[i], results + i * lanes);
    } else {
      TREEFOLD_UNROLL
      for (int i = 0; i < count; ++i) store(run[i], results + i * lanes);
    }
  }
  // As for a single number, and likewise chosen as integers.
  TREEFOLD_HOST_INLINE static Pack canonical(Pack pack) {
    const auto numbers = pack == pack;  // NOLINT(misc-redundant-expression)
    using Bits = std::remove_const_t<decltype(numbers)>;
    const Bits quiet_nan = Bits{} + bits_as<std::make_signed_t<BitsOf<Part>>>(Part{__builtin_nanf("")});
    return reinterpret_cast<Pack>(numbers ? reinterpret_cast<Bits>(pack) : quiet_nan);
  }

  TREEFOLD_HOST_INLINE Pack load(const Accumulator* from) const {
    Pack pack;
    std::memcpy(&pack, from, sizeof(Pack));
    return pack;
  }
  TREEFOLD_HOST_INLINE void store(Pack pack, Accumulator* to) const { std::memcpy(to, &pack, sizeof(Pack)); }
  TREEFOLD_HOST_INLINE Pack spread(Accumulator accumulator) const { return spread(accumulator, EachPart{}); }
  TREEFOLD_HOST_INLINE Pack spread_last(Pack pack) const { return spread_lane<lanes - 1>(pack); }
  TREEFOLD_HOST_INLINE Accumulator last(Pack pack) const {
    if constexpr (parts == 2) {
      return {pack[2 * lanes - 2], pack[2 * lanes - 1]};
    } else {
      return pack[lanes - 1];
    }
  }
  template <int half = 1>
  TREEFOLD_HOST_INLINE Pack prefixes(Pack pack) const {
    if constexpr (half == lanes) {
      return pack;
    } else if constexpr (2 * half == lanes) {
      return upper_halves<half>(pack, (*this)(spread_lane<half - 1>(pack), pack));
    } else {
      return prefixes<2 * half>(
          upper_halves<half>(pack, (*this)(shuffle<EndOfLowerHalf<half>>(pack, pack), pack)));
    }
  }
  TREEFOLD_HOST_INLINE Pack shift_in(Pack before, Pack pack) const {
    return shuffle<From<lanes - 1>>(before, pack);
  }

  // Reduces `count` packs to one, whose lanes hold the totals of consecutive runs of `count` elements.
  // `count` is a power of `lanes`. Shuffles are cheapest within 16 bytes, so each round of log2(lanes) levels
  // stays there until its last, which also puts the lanes back in order.
  template <int count>
  TREEFOLD_HOST_INLINE Pack run_totals(const Accumulator* from) const {
    if constexpr (count == 1) {
      return load(from);
    } else {
      const Pack first = run_totals<count / 2>(from);
      const Pack second = run_totals<count / 2>(from + count / 2 * lanes);
      constexpr bool last_level = std::countr_zero(0U + count) % std::countr_zero(0U + lanes) == 0;
      if constexpr (last_level && lanes > near_lanes) {
        return (*this)(shuffle<Halves<0>>(first, second), shuffle<Halves<1>>(first, second));
      } else {
        return (*this)(shuffle<Alternate<0>>(first, second), shuffle<Alternate<1>>(first, second));
      }
    }
  }

 private:
  static constexpr int parts = std::is_same_v<Accumulator, Part> ? 1 : 2;
  static constexpr int near_lanes = 16 / static_cast<int>(sizeof(Accumulator));
  using EachPart = std::make_integer_sequence<int, lanes * parts>;

  // Patterns say where each lane comes from, numbering the first pack's lanes and then the second's.
  template <int which>
  struct OneLane {
    static constexpr int source(int /*lane*/) { return which; }
  };
  template <int first>
  struct From {
    static constexpr int source(int lane) { return first + lane; }
  };
  template <int half>
  struct EndOfLowerHalf {
    static constexpr int source(int lane) { return lane / (2 * half) * (2 * half) + half - 1; }
  };
  template <int half>
  struct UpperHalvesOfSecond {
    static constexpr int source(int lane) { return (lane & half) == 0 ? lane : lanes + lane; }
  };
  // Within each 16 bytes, the even (or odd) lanes of one pack and then of the other.
  template <int odd>
  struct Alternate {
    static constexpr int source(int lane) {
      const int wanted = 2 * (lane % near_lanes) + odd;
      return wanted / near_lanes * lanes + lane / near_lanes * near_lanes + wanted % near_lanes;
    }
  };
  // The lower (or upper) 16 bytes of one pack and then of the other.
  template <int upper>
  struct Halves {
    static constexpr int source(int lane) {
      return lane / near_lanes * lanes + upper * near_lanes + lane % near_lanes;
    }
  };

  template <class Pattern, int... part>
  TREEFOLD_HOST_INLINE static auto shuffle(Pack first, Pack second,
                                           std::integer_sequence<int, part...> /*each*/) {
    return __builtin_shufflevector(first, second, (Pattern::source(part / parts) * parts + part % parts)...);
  }
  template <class Pattern>
  TREEFOLD_HOST_INLINE static Pack shuffle(Pack first, Pack second) {
    return shuffle<Pattern>(first, second, EachPart{});
  }

  // Both parts are multiplied by the later factor. Adding -0 then leaves the new factor as it is.
  template <int... part>
  TREEFOLD_HOST_INLINE static Pack compose(Pack earlier, Pack later,
                                           std::integer_sequence<int, part...> /*each*/) {
    return __builtin_shufflevector(later, later, (part & ~1)...) * earlier +
           __builtin_shufflevector(-Pack{}, later, (part % 2 * lanes * parts + part)...);
  }

  // 16 bytes at a time, since that is all the alignment that malloc gives. The processor gathers them into
  // lines.
  template <int first = 0>
  TREEFOLD_HOST_INLINE void store_past_caches(Pack pack, Accumulator* to) const {
#ifdef __SSE2__
    const auto slice =
        shuffle<From<first>>(pack, pack, std::make_integer_sequence<int, near_lanes * parts>{});
    _mm_stream_ps(reinterpret_cast<float*>(to + first), reinterpret_cast<__m128>(slice));
    if constexpr (first + near_lanes < lanes) store_past_caches<first + near_lanes>(pack, to);
#else
    store(pack, to);
#endif
  }

  struct Adding {
    TREEFOLD_HOST_INLINE Pack operator()(Pack a, Pack b) const { return a + b; }
  };

  // Left to itself, g++ makes these of two or three shuffles, which on Intel's processors share one port.
  static constexpr int words = static_cast<int>(sizeof(Accumulator)) / 4;

  template <int which>
  TREEFOLD_HOST_INLINE static Pack spread_lane(Pack pack) {
#ifdef TREEFOLD_CPU_AVX2
    if constexpr (bytes == 32) {
      constexpr int first = which * words;
      const __m256i from = _mm256_setr_epi32(first, first + 1 % words, first + 2 % words, first + 3 % words,
                                             first, first + 1 % words, first + 2 % words, first + 3 % words);
      return reinterpret_cast<Pack>(_mm256_permutevar8x32_ps(reinterpret_cast<__m256>(pack), from));
    }
#endif
    return shuffle<OneLane<which>>(pack, pack);
  }
  template <int half>
  TREEFOLD_HOST_INLINE static Pack upper_halves(Pack lower, Pack upper) {
    // A bit for each of 16 items, set in the upper half of each 2 * `items`.
    [[maybe_unused]] constexpr auto mask = [](int items) { return 0xffff / ((1 << items) + 1) << items; };
#ifdef TREEFOLD_CPU_AVX512
    // In the parts' own type, so that it becomes the mask of the addition.
    if constexpr (bytes == 64 && sizeof(Part) == 4)
      return _mm512_mask_blend_ps(mask(half * parts), lower, upper);
    if constexpr (bytes == 64 && sizeof(Part) == 8)
      return _mm512_mask_blend_pd(mask(half * parts) & 0xff, lower, upper);
#endif
#ifdef TREEFOLD_CPU_AVX2
    if constexpr (bytes == 32) {
      constexpr int chosen = mask(half * words) & 0xff;
      return reinterpret_cast<Pack>(
          _mm256_blend_ps(reinterpret_cast<__m256>(lower), reinterpret_cast<__m256>(upper), chosen));
    }
#endif
    return shuffle<UpperHalvesOfSecond<half>>(lower, upper);
  }
  TREEFOLD_HOST_INLINE static bool may_hold_nan(Pack pack) {
#ifdef TREEFOLD_CPU_AVX512
    if constexpr (bytes == 64 && sizeof(Part) == 4) return _mm512_cmpunord_ps_mask(pack, pack) != 0;
    if constexpr (bytes == 64 && sizeof(Part) == 8) return _mm512_cmpunord_pd_mask(pack, pack) != 0;
#endif
#ifdef TREEFOLD_CPU_AVX2
    if constexpr (bytes == 32) {
      const auto nans = pack != pack;  // NOLINT(misc-redundant-expression)
      return _mm256_movemask_ps(reinterpret_cast<__m256>(nans)) != 0;
    }
#endif
    Part total = pack[0];
    for (int part = 1; part < lanes * parts; ++part) total += pack[part];
    return is_nan(total);
  }

  template <int... part>
  TREEFOLD_HOST_INLINE static Pack spread(Accumulator accumulator,
                                          std::integer_sequence<int, part...> /*each*/) {
#ifdef TREEFOLD_CPU_AVX512
    // g++ would build these in memory, and then wait to read them back.
    if constexpr (bytes == 64 && parts == 2 && sizeof(Part) == 4)
      return reinterpret_cast<Pack>(_mm512_set1_epi64(bits_as<std::int64_t>(accumulator)));
    if constexpr (bytes == 64 && parts == 2 && sizeof(Part) == 8) {
      const auto [first, second] = accumulator;
      return _mm512_maskz_broadcast_f64x2(0xff, _mm_setr_pd(first, second));
    }
#endif
    if constexpr (parts == 2) {
      const auto [first, second] = accumulator;
      return Pack{(part % 2 == 0 ? first : second)...};
    } else {
      return Pack{(static_cast<void>(part), accumulator)...};
    }
  }
};

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
