// Reductions and scans across a work-group, for your own OpenCL 1.2 kernels. A result has the bits of
// treefold's `reduce` or `scan` on an array of the same values, for a work-group of any size. docs/opencl.md
// has more.
//
//   T    NAME_reduce(T value, uint valid_count, __local T* scratch)            every work-item gets the total
//   T    NAME_inclusive_scan(T value, uint valid_count, __local T* scratch)
//   T    NAME_exclusive_scan(T value, uint valid_count, __local T* scratch)    the first gets the identity
//   T    NAME_exclusive_scan_from(T value, T initial, uint valid_count, __local T* scratch)
//
// NAME is tf_OP_T, where OP is sum, prod, min or max, and T is int, uint, long, ulong, float or double; or a
// name that you give to TF_DEFINE_COLLECTIVES. Every work-item must make the call, with the same
// `valid_count` and `scratch`. Only that many of the first work-items have real values, and `scratch` has
// room for them.
#ifndef TREEFOLD_COLLECTIVES_CL
#define TREEFOLD_COLLECTIVES_CL

// Joins the first `valid` nodes, `step` apart, of which the caller has written number `rank`. It leaves the
// total in node 0, and in each other the total of the largest aligned block that ends just before it. `most`
// is at least `valid`, and the same in the whole work-group.
#define TF_DETAIL_DEFINE_JOIN(name, T, combine)                                                           \
  static inline void name(__local T* tf_nodes, uint tf_step, uint tf_rank, uint tf_valid, uint tf_most) { \
    for (uint tf_width = 1;; tf_width *= 2) {                                                             \
      barrier(CLK_LOCAL_MEM_FENCE);                                                                       \
      if (tf_width >= tf_most) return;                                                                    \
      const uint tf_left = 2 * tf_width * tf_rank;                                                        \
      if (tf_left + tf_width < tf_valid) {                                                                \
        const T tf_earlier = tf_nodes[tf_left * tf_step];                                                 \
        tf_nodes[tf_left * tf_step] = combine(tf_earlier, tf_nodes[(tf_left + tf_width) * tf_step]);      \
        tf_nodes[(tf_left + tf_width) * tf_step] = tf_earlier;                                            \
      }                                                                                                   \
    }                                                                                                     \
  }

#ifndef TF_DETAIL_ONLY_THE_TREE

// A work-item's place in the line, with dimension 0 moving fastest.
static inline uint tf_group_rank(void) {
  return (uint)(get_local_id(0) +
                get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)));
}

static inline uint tf_group_size(void) {
  return (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2));
}

#define TF_DETAIL_AS_IT_IS(value) (value)

// `finish` makes a result of a total. The barriers at both ends of a call let the
// caller use `scratch` for anything else, up to the call and straight after it.
#define TF_DETAIL_DEFINE(name, T, combine, finish, identity)                                                 \
  TF_DETAIL_DEFINE_JOIN(name##_detail_join, T, combine)                                                      \
  /* Returns the value as it was stored, so that no product of the caller's is fused into a sum here. */     \
  static inline T name##_detail_begin(T tf_value, uint tf_valid, __local T* tf_nodes) {                      \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                            \
    if (tf_group_rank() < tf_valid) {                                                                        \
      tf_nodes[tf_group_rank()] = tf_value;                                                                  \
      tf_value = ((volatile __local T*)tf_nodes)[tf_group_rank()];                                           \
    }                                                                                                        \
    name##_detail_join(tf_nodes, 1, tf_group_rank(), tf_valid, tf_valid);                                    \
    return tf_value;                                                                                         \
  }                                                                                                          \
  static inline T name##_detail_prepend(T tf_total, uint tf_node, __local T* tf_nodes) {                     \
    for (; tf_node > 0; tf_node &= tf_node - 1) tf_total = combine(tf_nodes[tf_node], tf_total);             \
    return tf_total;                                                                                         \
  }                                                                                                          \
  static inline T name##_detail_exclusive(T tf_value, T tf_first, bool tf_adds_first, uint tf_valid,         \
                                          __local T* tf_nodes) {                                             \
    const uint tf_rank = tf_group_rank();                                                                    \
    tf_valid = min(tf_valid, tf_group_size());                                                               \
    name##_detail_begin(tf_value, tf_valid, tf_nodes);                                                       \
    if (tf_rank < tf_valid) {                                                                                \
      const volatile T tf_sealed = tf_first;                                                                 \
      T tf_total = tf_sealed;                                                                                \
      if (tf_rank > 0) {                                                                                     \
        const T tf_before = name##_detail_prepend(tf_nodes[tf_rank], tf_rank & (tf_rank - 1), tf_nodes);     \
        tf_total = tf_adds_first ? combine(tf_total, tf_before) : tf_before;                                 \
      }                                                                                                      \
      tf_value = finish(tf_total);                                                                           \
    }                                                                                                        \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                            \
    return tf_value;                                                                                         \
  }                                                                                                          \
  static inline T name##_reduce(T tf_value, uint tf_valid, __local T* tf_nodes) {                            \
    name##_detail_begin(tf_value, min(tf_valid, tf_group_size()), tf_nodes);                                 \
    T tf_total = identity;                                                                                   \
    if (tf_valid > 0) tf_total = finish(tf_nodes[0]);                                                        \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                            \
    return tf_total;                                                                                         \
  }                                                                                                          \
  static inline T name##_inclusive_scan(T tf_value, uint tf_valid, __local T* tf_nodes) {                    \
    tf_value = name##_detail_begin(tf_value, min(tf_valid, tf_group_size()), tf_nodes);                      \
    if (tf_group_rank() < tf_valid)                                                                          \
      tf_value = finish(name##_detail_prepend(tf_value, tf_group_rank(), tf_nodes));                         \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                            \
    return tf_value;                                                                                         \
  }                                                                                                          \
  static inline T name##_exclusive_scan(T tf_value, uint tf_valid, __local T* tf_nodes) {                    \
    const T tf_identity = identity;                                                                          \
    return name##_detail_exclusive(tf_value, tf_identity, false, tf_valid, tf_nodes);                        \
  }                                                                                                          \
  static inline T name##_exclusive_scan_from(T tf_value, T tf_initial, uint tf_valid, __local T* tf_nodes) { \
    return name##_detail_exclusive(tf_value, tf_initial, true, tf_valid, tf_nodes);                          \
  }

// For your own `T combine(T earlier, T later)`, which need be neither commutative nor associative. `identity`
// is the result of no values, and is never combined.
#define TF_DEFINE_COLLECTIVES(name, T, combine, identity) \
  TF_DETAIL_DEFINE(name, T, combine, TF_DETAIL_AS_IT_IS, (identity))

// U is the unsigned type, in which integers wrap.
#define TF_DETAIL_DEFINE_INTEGER(T, U, lowest, highest)                                      \
  static inline T tf_detail_add_##T(T a, T b) { return as_##T(as_##U(a) + as_##U(b)); }      \
  static inline T tf_detail_multiply_##T(T a, T b) { return as_##T(as_##U(a) * as_##U(b)); } \
  TF_DEFINE_COLLECTIVES(tf_sum_##T, T, tf_detail_add_##T, 0)                                 \
  TF_DEFINE_COLLECTIVES(tf_prod_##T, T, tf_detail_multiply_##T, 1)                           \
  TF_DEFINE_COLLECTIVES(tf_min_##T, T, min, highest)                                         \
  TF_DEFINE_COLLECTIVES(tf_max_##T, T, max, lowest)

// S is the signed integer of T's size. As one, with a negative float's other bits flipped, -0 is below +0.
#define TF_DETAIL_DEFINE_FLOAT(T, S, all_but_sign, quiet_nan)                                               \
  static inline T tf_detail_add_##T(T a, T b) { return a + b; }                                             \
  static inline T tf_detail_multiply_##T(T a, T b) { return a * b; }                                        \
  static inline bool tf_detail_is_nan_##T(T a) { return (as_##S(a) & all_but_sign) > as_##S((T)INFINITY); } \
  static inline T tf_detail_canonical_##T(T a) {                                                            \
    return as_##T(tf_detail_is_nan_##T(a) ? quiet_nan : as_##S(a));                                         \
  }                                                                                                         \
  static inline S tf_detail_key_##T(T a) { return as_##S(a) < 0 ? as_##S(a) ^ all_but_sign : as_##S(a); }   \
  static inline T tf_detail_pick_##T(T a, T b, bool b_wins) {                                               \
    return !tf_detail_is_nan_##T(a) && (b_wins || tf_detail_is_nan_##T(b)) ? b : a;                         \
  }                                                                                                         \
  static inline T tf_detail_min_##T(T a, T b) {                                                             \
    return tf_detail_pick_##T(a, b, tf_detail_key_##T(b) < tf_detail_key_##T(a));                           \
  }                                                                                                         \
  static inline T tf_detail_max_##T(T a, T b) {                                                             \
    return tf_detail_pick_##T(a, b, tf_detail_key_##T(b) > tf_detail_key_##T(a));                           \
  }                                                                                                         \
  TF_DETAIL_DEFINE(tf_sum_##T, T, tf_detail_add_##T, tf_detail_canonical_##T, 0)                            \
  TF_DETAIL_DEFINE(tf_prod_##T, T, tf_detail_multiply_##T, tf_detail_canonical_##T, 1)                      \
  TF_DETAIL_DEFINE(tf_min_##T, T, tf_detail_min_##T, tf_detail_canonical_##T, INFINITY)                     \
  TF_DETAIL_DEFINE(tf_max_##T, T, tf_detail_max_##T, tf_detail_canonical_##T, -INFINITY)

TF_DETAIL_DEFINE_INTEGER(int, uint, INT_MIN, INT_MAX)
TF_DETAIL_DEFINE_INTEGER(uint, uint, 0, UINT_MAX)
TF_DETAIL_DEFINE_INTEGER(long, ulong, LONG_MIN, LONG_MAX)
TF_DETAIL_DEFINE_INTEGER(ulong, ulong, 0, ULONG_MAX)
TF_DETAIL_DEFINE_FLOAT(float, int, INT_MAX, 0x7fc00000)
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
TF_DETAIL_DEFINE_FLOAT(double, long, LONG_MAX, 0x7ff8000000000000L)
#endif

#endif
#endif
