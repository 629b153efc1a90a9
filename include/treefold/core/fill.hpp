// The result that a caller has chosen for empty segments. It goes into the sink's array as it is.
#pragma once

#include <cstdint>
#include <type_traits>

#include "treefold/core/access.hpp"
#include "treefold/core/number.hpp"

namespace treefold::detail {

template <class Sink>
struct Fill {
  bool given = false;
  std::remove_pointer_t<decltype(Sink::data)> value = {};

  TREEFOLD_INLINE void store(const Sink& sink, std::int64_t offset) const { sink.data[offset] = value; }
};

// The number has the array's type.
template <class Output>
struct Fill<StoreAny<Output>> {
  bool given = false;
  Number value = {};

  TREEFOLD_INLINE void store(const StoreAny<Output>& sink, std::int64_t offset) const {
    visit_dtype(sink.dtype, [&]<class Stored>(Tag<Stored>) {
      // A count is an int64, whatever the sum behind it is.
      if constexpr (StoreAny<Output>::template may_hold<Stored> || std::is_same_v<Stored, std::int64_t>) {
        Stored stored;
        __builtin_memcpy(static_cast<void*>(&stored), value.bits, sizeof(Stored));
        static_cast<Stored*>(sink.data)[offset] = stored;
      }
    });
  }
};

}  // namespace treefold::detail
