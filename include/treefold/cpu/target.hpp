// Which instruction set the kernels are built for, and everything they share with other instruction sets.
//
// The kernels sit in the inline namespace TREEFOLD_CPU_TARGET, so the linker never takes one build of them
// for another. What lies outside that namespace must be included here and only here: the library switches
// AVX2 on after this header, so that no shared inline function is ever compiled for it.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <type_traits>
#include <utility>

#include "treefold/core/access.hpp"
#include "treefold/core/affine.hpp"
#include "treefold/core/fill.hpp"
#include "treefold/core/operators.hpp"
#include "treefold/cpu/parallel.hpp"
#include "treefold/cpu/plan.hpp"
#include "treefold/cpu/scratch.hpp"
#include "treefold/cpu/segment_plan.hpp"
#include "treefold/cpu/tile.hpp"
#include "treefold/cpu/transpose.hpp"
#include "treefold/plan/task.hpp"

// The library names its own builds. Anyone else's follows their compiler flags.
#ifndef TREEFOLD_CPU_TARGET
#if defined(__AVX512F__)
#define TREEFOLD_CPU_TARGET avx512
#elif defined(__AVX2__)
#define TREEFOLD_CPU_TARGET avx2
#elif defined(__AVX__)
#define TREEFOLD_CPU_TARGET avx
#else
#define TREEFOLD_CPU_TARGET baseline
#endif
#endif

#if defined(TREEFOLD_CPU_AVX2)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <xmmintrin.h>
#endif

// Before a loop so short that counting would be half its work.
#ifdef __CUDACC__
#define TREEFOLD_UNROLL_FOUR
#else
#define TREEFOLD_UNROLL_FOUR _Pragma("GCC unroll 4")
#endif

// Before a loop whose iterations are independent, though its output may be exactly its input.
#if defined(__clang__) || defined(__CUDACC__)
#define TREEFOLD_INDEPENDENT
#else
#define TREEFOLD_INDEPENDENT _Pragma("GCC ivdep")
#endif
