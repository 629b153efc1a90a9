// Sources, where an element comes from, and sinks, where a result goes. Offsets count elements.
#pragma once

#include <cstdint>

#include "treefold/core/convert.hpp"

namespace treefold::detail {

// An array of Stored, read as Value.
template <class Value, class Stored = Value>
struct Load {
  const Stored* data;
  TREEFOLD_INLINE Value operator()(std::int64_t offset) const { return convert<Value>(read(data + offset)); }
};

template <class Output, class Stored = Output>
struct Store {
  Stored* data;
  TREEFOLD_INLINE void operator()(std::int64_t offset, Output result) const {
    data[offset] = convert<Stored>(result);
  }
};

// An array whose type is known at run time. `visit` hands over the typed source, so that a loop can sit
// inside the choice of type and not around it.
template <class Value>
struct LoadAny {
  const void* data;
  DType dtype;

#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class Visitor>
  TREEFOLD_INLINE void visit(Visitor&& visitor) const {
    visit_dtype(dtype, [&]<class Stored>(Tag<Stored>) {
      if constexpr (may_hold<Stored>) visitor(Load<Value, Stored>{static_cast<const Stored*>(data)});
    });
  }

  // Only the types that a checked call can bring, which keeps the number of loops down.
  template <class Stored>
  static constexpr bool may_hold =
      convertible<Stored, Value> && (std::is_same_v<Value, bool> || sizeof(Stored) <= sizeof(Value) ||
                                     (std::is_integral_v<Stored> && !std::is_integral_v<Value>));
};

template <class Output>
struct StoreAny {
  void* data;
  DType dtype;

#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class Visitor>
  TREEFOLD_INLINE void visit(Visitor&& visitor) const {
    visit_dtype(dtype, [&]<class Stored>(Tag<Stored>) {
      if constexpr (may_hold<Stored>) visitor(Store<Output, Stored>{static_cast<Stored*>(data)});
    });
  }

  // The output's own type, or a narrower one that accumulates in it.
  template <class Stored>
  static constexpr bool may_hold =
      category(dtype_of<Stored>) == category(dtype_of<Output>) &&
      (sizeof(Stored) == sizeof(Output) || (sizeof(Output) == 4 && sizeof(Stored) < 4));
};

// Calls `visitor` with a source or sink whose type is fixed, whichever kind `access` is.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class Access, class Visitor>
TREEFOLD_INLINE void with_type(const Access& access, Visitor&& visitor) {
  if constexpr (requires { access.dtype; }) {
    access.visit(visitor);
  } else {
    visitor(access);
  }
}

}  // namespace treefold::detail
