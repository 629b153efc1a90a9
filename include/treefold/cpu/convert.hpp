// Loops that copy a patch between a source or sink and a dense buffer. They are all that an uncommon type,
// layout or source costs: the kernels see only contiguous values.
#pragma once

#include "treefold/cpu/packs.hpp"
#include "treefold/cpu/target.hpp"
#ifdef TREEFOLD_CPU_AVX2
#include "treefold/cpu/vectors.hpp"
#endif

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

// A step that the compiler knows, and can turn into shuffles.
template <std::int64_t step>
using KnownStep = std::integral_constant<std::int64_t, step>;

// Whether a source or sink copies numbers unchanged. Only those get a loop for each common step.
template <class Access>
inline constexpr bool copies_numbers = false;
template <class Value, class Stored>
inline constexpr bool copies_numbers<Load<Value, Stored>> =
    std::is_arithmetic_v<Stored> && sizeof(Stored) == sizeof(Value) &&
    std::is_integral_v<Stored> == std::is_integral_v<Value> && sizeof(Stored) >= 4;
template <class Output, class Stored>
inline constexpr bool copies_numbers<Store<Output, Stored>> = copies_numbers<Load<Output, Stored>>;

template <class Source, class Step, class Value>
TREEFOLD_HOST_INLINE void load_stretch(const Source source, std::int64_t first, Step step, std::int64_t count,
                                       Value* __restrict values) {
  TREEFOLD_UNROLL_FOUR
  for (std::int64_t i = 0; i < count; ++i) values[i] = source(first + i * step);
}

template <class Sink, class Step, class Output>
TREEFOLD_HOST_INLINE void store_stretch(const Sink sink, std::int64_t first, Step step, std::int64_t count,
                                        const Output* __restrict results) {
  TREEFOLD_UNROLL_FOUR
  for (std::int64_t i = 0; i < count; ++i) sink(first + i * step, results[i]);
}

#ifdef TREEFOLD_CPU_AVX2
// Compilers do not find the F16C instructions by themselves.
TREEFOLD_HOST_INLINE void load_stretch(const Load<float, Float16> source, std::int64_t first,
                                       KnownStep<1> /*step*/, std::int64_t count, float* values) {
  std::int64_t i = 0;
  for (; i + 8 <= count; i += 8) {
    const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(source.data + first + i));
    _mm256_storeu_ps(values + i, _mm256_cvtph_ps(halves));
  }
  for (; i < count; ++i) values[i] = source(first + i);
}

TREEFOLD_HOST_INLINE void store_stretch(const Store<float, Float16> sink, std::int64_t first,
                                        KnownStep<1> /*step*/, std::int64_t count, const float* results) {
  std::int64_t i = 0;
  for (; i + 8 <= count; i += 8) {
    const __m256 floats = Vectors<Sum<float>>::canonical(_mm256_loadu_ps(results + i));
    const __m128i halves = _mm256_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(sink.data + first + i), halves);
  }
  for (; i < count; ++i) sink(first + i, results[i]);
}

TREEFOLD_HOST_INLINE void load_stretch(const Load<float, Float16> source, std::int64_t first,
                                       std::int64_t step, std::int64_t count, float* values) {
  for (std::int64_t i = 0; i < count; ++i)
    values[i] = _cvtsh_ss(bits_as<std::uint16_t>(source.data[first + i * step]));
}

TREEFOLD_HOST_INLINE void store_stretch(const Store<float, Float16> sink, std::int64_t first,
                                        std::int64_t step, std::int64_t count, const float* results) {
  for (std::int64_t i = 0; i < count; ++i) {
    const __m128i half = _mm_cvtps_ph(_mm_set_ss(canonical(results[i])), _MM_FROUND_TO_NEAREST_INT);
    sink.data[first + i * step] = bits_as<Float16>(static_cast<std::uint16_t>(_mm_cvtsi128_si32(half)));
  }
}
#endif

template <class Source, class Value>
void gather_typed(const Source& source, const Patch& patch, Value* buffer) {
  const std::int64_t count = patch.inner.extent;
  const std::int64_t step = patch.inner.step.in;
  for (std::int64_t row = 0; row < patch.outer.extent; ++row) {
    Value* values = buffer + row * count;
    const std::int64_t first = patch.place.in + row * patch.outer.step.in;
    if (step == 1) {
      load_stretch(source, first, KnownStep<1>{}, count, values);
    } else if constexpr (copies_numbers<Source>) {
      switch (step) {
        case -1: load_stretch(source, first, KnownStep<-1>{}, count, values); break;
        case 2: load_stretch(source, first, KnownStep<2>{}, count, values); break;
        case 3: load_stretch(source, first, KnownStep<3>{}, count, values); break;
        case 4: load_stretch(source, first, KnownStep<4>{}, count, values); break;
        default: load_stretch(source, first, step, count, values);
      }
    } else {
      load_stretch(source, first, step, count, values);
    }
  }
}

template <class Sink, class Output>
void scatter_typed(const Sink& sink, const Patch& patch, const Output* buffer) {
  const std::int64_t count = patch.inner.extent;
  const std::int64_t step = patch.inner.step.out;
  for (std::int64_t row = 0; row < patch.outer.extent; ++row) {
    const Output* results = buffer + row * count;
    const std::int64_t first = patch.place.out + row * patch.outer.step.out;
    if (step == 1) {
      store_stretch(sink, first, KnownStep<1>{}, count, results);
    } else if (copies_numbers<Sink> && step == -1) {
      store_stretch(sink, first, KnownStep<-1>{}, count, results);
    } else {
      store_stretch(sink, first, step, count, results);
    }
  }
}

template <class Source, class Value>
void gather(const Source& source, const Patch& patch, Value* values) {
  with_type(source, [&](const auto& typed) { gather_typed(typed, patch, values); });
}

template <class Value>
void gather(const ErasedSource& source, const Patch& patch, Value* values) {
  source.gather(source.source, patch, values);
}

template <class Function, class First, class Second, class Step, class SecondStep, class Value>
TREEFOLD_HOST_INLINE void map_stretch(const Mapped<Function, First, Second>& source, Offsets place, Step step,
                                      SecondStep second_step, std::int64_t count, Value* __restrict values) {
  const First first = source.first;
  [[maybe_unused]] const Second second = source.second;
  for (std::int64_t i = 0; i < count; ++i) {
    if constexpr (std::is_same_v<Second, NoInput>) {
      values[i] = source.function(first(place.in + i * step));
    } else {
      values[i] = source.function(first(place.in + i * step), second(place.in2 + i * second_step));
    }
  }
}

// An input of a Mapped source as an array of its own values, and the patch as it lies in that.
template <class Value, std::int64_t Offsets::* side>
Load<Value> typed_input(const Load<Value>& input, Patch& /*patch*/, Scratch<Value>& /*buffer*/) {
  return input;
}
template <class Value, std::int64_t Offsets::* side>
NoInput typed_input(NoInput /*input*/, Patch& /*patch*/, Scratch<Value>& /*buffer*/) {
  return {};
}
template <class Value, std::int64_t Offsets::* side>
Load<Value> typed_input(const LoadAny<Value>& input, Patch& patch, Scratch<Value>& buffer) {
  if (input.dtype == dtype_of<Value>) return {static_cast<const Value*>(input.data)};
  Patch own = patch;
  own.place.in = patch.place.*side;
  own.outer.step.in = patch.outer.step.*side;
  own.inner.step.in = patch.inner.step.*side;
  gather(input, own, buffer.data());
  patch.place.*side = 0;
  patch.outer.step.*side = patch.inner.extent;
  patch.inner.step.*side = 1;
  return {buffer.data()};
}

template <class Function, class First, class Second, class Value>
void gather(const Mapped<Function, First, Second>& source, const Patch& patch, Value* values) {
  if constexpr (is_typed_at_run_time<First>) {
    using Input = ValueOf<First>;
    Scratch<Input> first_buffer(patch.size());
    Scratch<Input> second_buffer(patch.size());
    Patch typed = patch;
    const auto first = typed_input<Input, &Offsets::in>(source.first, typed, first_buffer);
    auto second = typed_input<Input, &Offsets::in2>(source.second, typed, second_buffer);
    gather(Mapped<Function, Load<Input>, decltype(second)>{source.function, first, second}, typed, values);
  } else {
    const auto [count, step] = patch.inner;
    for (std::int64_t row = 0; row < patch.outer.extent; ++row, values += count) {
      const Offsets place = patch.place + patch.outer.step * row;
      if (step.in == 1 && step.in2 == 0) {
        map_stretch(source, place, KnownStep<1>{}, KnownStep<0>{}, count, values);
      } else if (source.has_second && step.in == 1 && step.in2 == 1) {
        map_stretch(source, place, KnownStep<1>{}, KnownStep<1>{}, count, values);
      } else {
        map_stretch(source, place, step.in, step.in2, count, values);
      }
    }
  }
}

template <class Sink, class Output>
void scatter(const Sink& sink, const Patch& patch, const Output* results) {
  with_type(sink, [&](const auto& typed) { scatter_typed(typed, patch, results); });
}

template <class Function, class Sink, class Output>
void scatter(const MappedSink<Function, Sink>& sink, const Patch& patch, const Output* results) {
  with_type(sink.sink, [&]<class Typed>(const Typed& typed) {
    scatter_typed(MappedSink<Function, Typed>{sink.function, typed}, patch, results);
  });
}

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
