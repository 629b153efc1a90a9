// What the headers need to know about the compiler.
#pragma once

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__NO_SIGNED_ZEROS__) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "treefold cannot keep its result bits under -ffast-math or its parts: add -fno-fast-math for this file"
#endif

// Public functions are not forced inline: g++ can then fail on a call through a pointer to one.
#ifdef __CUDACC__
#define TREEFOLD_INLINE __host__ __device__ __forceinline__
#define TREEFOLD_PUBLIC_INLINE __host__ __device__ inline
#else
#define TREEFOLD_INLINE [[gnu::always_inline]] inline
#define TREEFOLD_PUBLIC_INLINE inline
#endif
