// Brings in the kernel templates for one instruction set: AVX2 if TREEFOLD_CPU_AVX2 is defined, and AVX-512
// if TREEFOLD_CPU_AVX512 is too.
//
// A pragma switches it on, and not -mavx2, because a flag would also reach the inline functions that this
// build shares with the baseline one, such as the standard library's, and the linker keeps only one copy of
// each.
#pragma once

#if defined(TREEFOLD_CPU_AVX512)
#define TREEFOLD_CPU_TARGET builtin_avx512
#elif defined(TREEFOLD_CPU_AVX2)
#define TREEFOLD_CPU_TARGET builtin_avx2
#else
#define TREEFOLD_CPU_TARGET builtin_baseline
#endif

#include "cpu/kernels.hpp"
#include "treefold/cpu/target.hpp"

#if defined(TREEFOLD_CPU_AVX512) && defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx512f,avx512vl,avx512dq,avx512bw,f16c"))), \
                             apply_to = function)
#elif defined(TREEFOLD_CPU_AVX512)
#pragma GCC push_options
#pragma GCC target("avx512f,avx512vl,avx512dq,avx512bw,f16c,prefer-vector-width=256")
#elif defined(TREEFOLD_CPU_AVX2) && defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,f16c"))), apply_to = function)
#elif defined(TREEFOLD_CPU_AVX2)
#pragma GCC push_options
#pragma GCC target("avx2,f16c")
#endif

#include "cpu/kernels/blend.hpp"
#include "cpu/kernels/dense_product.hpp"
#include "cpu/kernels/sparse_product.hpp"
#include "treefold/cpu/run.hpp"
#include "treefold/cpu/vectors.hpp"

#if defined(TREEFOLD_CPU_AVX2) && defined(__clang__)
#pragma clang attribute pop
#elif defined(TREEFOLD_CPU_AVX2)
#pragma GCC pop_options
#endif

namespace treefold::detail::cpu {

#if defined(TREEFOLD_CPU_AVX512)
constexpr InstructionSet this_set = InstructionSet::avx512;
#elif defined(TREEFOLD_CPU_AVX2)
constexpr InstructionSet this_set = InstructionSet::avx2;
#else
constexpr InstructionSet this_set = InstructionSet::baseline;
#endif

// Calls `run(task)` with the source behind a pointer, so that all of an operator's sources share its kernels.
// `set` only keeps the builds apart.
template <InstructionSet set, class Operator, class Source, class Sink, class Run>
void with_erased_source(const Job& job, const Task<Operator, Source, Sink>& task, const Run& run) {
  using Value = typename Operator::Value;
  ErasedSource source = job.computed != nullptr ? *job.computed : erase<Value>(task.source);
  if constexpr (std::is_same_v<Source, LoadAnySkipping<Value>>) {
    if (job.computed == nullptr && !job.skip_nan) source = erase<Value, LoadAny<Value>>(task.source);
  }
  run(Task<Operator, ErasedSource, Sink>{task.op, source, task.sink, task.outside});
}

// Runs a product with the kernels `Fused<T>` if they suit it, and says whether they did.
template <template <class, class...> class Fused, class... More, class Task, class Where>
bool try_fused(const Task& task, const Where& where, int threads) {
  using T = typename Task::Accumulator;
  if constexpr (is_sparse_product<typename Task::Source> && std::is_floating_point_v<T>) {
    const T* matrix = array_to_read<T>(task.source.first);
    const T* x = array_to_read<T>(task.source.second);
    if (matrix != nullptr && x != nullptr && Fused<T, More...>::suits(where)) {
      Fused<T, More...>(matrix, x, where).multiply(task.sink, task.outside, threads);
      return true;
    }
  }
  return false;
}

template <InstructionSet set, Family family>
void reduce_builtin(const Job& job, const Lines& lines, int threads) {
  visit_task<family>(job, [&](const auto& task) {
    if (try_fused<DenseProduct>(task, lines, threads)) return;
    with_erased_source<set>(job, task, [&](const auto& erased) { reduce_lines(erased, lines, threads); });
  });
}

template <InstructionSet set, Family family>
void scan_builtin(const Job& job, const Lines& lines, ScanKind kind, int threads) {
  visit_task<family>(job, [&](const auto& task) {
    with_erased_source<set>(job, task, [&](const auto& erased) { scan_lines(erased, lines, kind, threads); });
  });
}

template <InstructionSet set, Family family>
void reduce_builtin(const Job& job, const Segments& segments, int threads) {
  visit_task<family>(job, [&](const auto& task) {
    if (try_fused<SparseProduct, std::uint32_t>(task, segments, threads) ||
        try_fused<SparseProduct, std::uint64_t>(task, segments, threads))
      return;
    reduce_segments(task, segments, fill_of(job, task), threads);
  });
}

template <InstructionSet set, Family family>
void scan_builtin(const Job& job, const Segments& segments, ScanKind kind, int threads) {
  visit_task<family>(job, [&](const auto& task) { scan_segments(task, segments, kind, threads); });
}

// The families share their conversion loops, which conversions.cpp compiles.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types
#define TREEFOLD_CONVERSIONS_OF(declare, T)                         \
  declare void gather(const LoadAny<T>&, const Patch&, T*);         \
  declare void gather(const LoadAnySkipping<T>&, const Patch&, T*); \
  declare void gather(const LoadAny<T>&, const Picks&, T*);         \
  declare void gather(const LoadAnySkipping<T>&, const Picks&, T*); \
  declare void scatter(const StoreAny<T>&, const Patch&, const T*)
// NOLINTEND(bugprone-macro-parentheses)
#define TREEFOLD_CONVERSIONS(declare)               \
  TREEFOLD_CONVERSIONS_OF(declare, bool);           \
  TREEFOLD_CONVERSIONS_OF(declare, std::uint32_t);  \
  TREEFOLD_CONVERSIONS_OF(declare, std::uint64_t);  \
  TREEFOLD_CONVERSIONS_OF(declare, float);          \
  TREEFOLD_CONVERSIONS_OF(declare, double);         \
  TREEFOLD_CONVERSIONS_OF(declare, Complex<float>); \
  TREEFOLD_CONVERSIONS_OF(declare, Complex<double>)

TREEFOLD_CONVERSIONS(extern template);

}  // namespace treefold::detail::cpu
