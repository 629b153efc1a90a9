// Sources, where an element comes from, and sinks, where a result goes. Offsets count elements.
#pragma once

#include <cstdint>

#include "treefold/core/convert.hpp"

namespace treefold::detail {

// An array of Stored, read as Value.
template <class ValueType, class Stored = ValueType>
struct Load {
  using Value = ValueType;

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
template <class ValueType>
struct LoadAny {
  using Value = ValueType;

  const void* data;
  DType dtype;

  TREEFOLD_EITHER_SIDE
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

template <class Value, class Stored>
struct LoadReplacingNan {
  const Stored* elements;
  Value instead;

  TREEFOLD_INLINE Value operator()(std::int64_t offset) const {
    const Stored element = elements[offset];
    const Value value = convert<Value>(element);
    if constexpr (is_half<Stored>) {
      return is_nan(to_float(element)) ? Value(instead) : value;
    } else {
      return is_nan(element) ? Value(instead) : value;
    }
  }
};

// The same as LoadAny, but on request a NaN is read as something else.
template <class Value>
struct LoadAnySkipping : LoadAny<Value> {
  bool skip_nan;
  Value instead;

  TREEFOLD_EITHER_SIDE
  template <class Visitor>
  TREEFOLD_INLINE void visit(Visitor&& visitor) const {
    LoadAny<Value>::visit([&]<class Stored>(const Load<Value, Stored>& typed) {
      if constexpr (can_be_nan<Stored>) {
        if (skip_nan) return visitor(LoadReplacingNan<Value, Stored>{typed.data, instead});
      }
      visitor(typed);
    });
  }
};

// The index range: each element is its own offset.
struct Indices {
  using Value = std::int64_t;

  TREEFOLD_INLINE std::int64_t operator()(std::int64_t offset) const { return offset; }
};

struct NoInput {
  using Value = NoInput;
};

// `function` of the elements of one or two of the sources above. The second is read at `Offsets::in2`.
// Each back end loads the inputs in its own way, and then applies the function.
template <class Function, class First, class Second = NoInput>
struct Mapped {
  static constexpr bool has_second = !std::is_same_v<Second, NoInput>;

  Function function;
  First first;
  Second second = {};
};

template <class Source>
inline constexpr bool is_mapped = false;
template <class Function, class First, class Second>
inline constexpr bool is_mapped<Mapped<Function, First, Second>> = true;

template <class Source>
inline constexpr bool is_of_indices = false;
template <class Function>
inline constexpr bool is_of_indices<Mapped<Function, Indices>> = true;

// What an input of a Mapped source gives.
template <class Input>
using ValueOf = typename Input::Value;

template <class Access>
inline constexpr bool is_typed_at_run_time = requires(Access access) { access.dtype; };
template <class Function, class First, class Second>
inline constexpr bool is_typed_at_run_time<Mapped<Function, First, Second>> = is_typed_at_run_time<First>;

template <class Output>
struct StoreAny {
  void* data;
  DType dtype;

  TREEFOLD_EITHER_SIDE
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
TREEFOLD_EITHER_SIDE
template <class Access, class Visitor>
TREEFOLD_INLINE void with_type(const Access& access, Visitor&& visitor) {
  if constexpr (requires { access.dtype; }) {
    access.visit(visitor);
  } else {
    visitor(access);
  }
}

// Stores `function` of each result.
template <class Function, class Sink>
struct MappedSink {
  Function function;
  Sink sink;

  template <class Output>
  TREEFOLD_INLINE void operator()(std::int64_t offset, const Output& result) const {
    with_type(sink, [&](const auto& typed) { typed(offset, function(result)); });
  }
};

}  // namespace treefold::detail
