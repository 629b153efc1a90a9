// What the headers need to know about the compiler.
#pragma once

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__NO_SIGNED_ZEROS__) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "treefold cannot keep its result bits under -ffast-math or its parts: add -fno-fast-math for this file"
#endif

// For a function in a file that either compiler may get, such as a user's operator.
#ifdef __CUDACC__
#define TREEFOLD_HOST_DEVICE __host__ __device__
#else
#define TREEFOLD_HOST_DEVICE
#endif

// Not for public functions: g++ can fail on a call through a pointer to one that is forced inline.
#define TREEFOLD_HOST_INLINE [[gnu::always_inline]] inline
#ifdef __CUDACC__
#define TREEFOLD_INLINE __host__ __device__ __forceinline__
#define TREEFOLD_OUTLINE __host__ __device__ __noinline__
#else
#define TREEFOLD_INLINE TREEFOLD_HOST_INLINE
#define TREEFOLD_OUTLINE
#endif

// Before a template for both sides whose argument may run on only one of them.
#ifdef __NVCC__
#define TREEFOLD_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define TREEFOLD_EITHER_SIDE
#endif

// An object that kernels can name too.
#ifdef __CUDA_ARCH__
#define TREEFOLD_CONSTANT static __device__ constexpr
#else
#define TREEFOLD_CONSTANT inline constexpr
#endif

// Whether the host compiler has an instruction into which it could fuse a product and a sum.
#if !defined(__x86_64__) || defined(__FMA__) || defined(__FMA4__) || defined(__AVX512F__)
#define TREEFOLD_HOST_CAN_FUSE
#endif
