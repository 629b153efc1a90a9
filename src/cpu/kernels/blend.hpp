// y = alpha * x + beta * y, a step at a time, where the vectors lie if possible and else through buffers.
#pragma once

#include "treefold/cpu/transfer.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

// T is the accumulator's type.
template <class T>
class Blender {
 public:
  // Needs the standard floating-point mode.
  explicit Blender(const Axpby& call) : call_(call), blend_(call) {}

  void blend(std::int64_t begin, std::int64_t end) const {
    const std::int64_t longest = Tuning{}.batch_bytes / static_cast<std::int64_t>(sizeof(T));
    Scratch<T> x_buffer(longest);
    Scratch<T> y_buffer(longest);
    const LoadAny<T> x_source = {call_.x, call_.x_type};
    const StoreAny<T> y_sink = {call_.y, call_.y_type};
    const T* const x_array = call_.x_step == 1 ? array_to_read<T>(x_source) : nullptr;
    T* const y_array = call_.y_step == 1 ? array_to_write<T>(y_sink) : nullptr;
    for (; begin < end; begin += longest) {
      const std::int64_t count = std::min(longest, end - begin);
      const T* x = x_array != nullptr ? x_array + begin : x_buffer.data();
      T* y = y_array != nullptr ? y_array + begin : y_buffer.data();
      if (x_array == nullptr) gather(x_source, stretch(begin, count, call_.x_step), x_buffer.data());
      if (y_array == nullptr && blend_.reads_y())
        gather(LoadAny<T>{call_.y, call_.y_type}, stretch(begin, count, call_.y_step), y);
      blend_run(blend_, x, y, count);
      if (y_array == nullptr) scatter(y_sink, stretch(begin, count, call_.y_step), y);
    }
  }

 private:
  static Patch stretch(std::int64_t first, std::int64_t count, std::int64_t step) {
    const Offsets both = {step, step, 0, 0};
    return {both * first, {1, {}}, {count, both}};
  }

  static void blend_run(const Blend<T> blend, const T* x, T* y, std::int64_t count) {
    if (blend.reads_y()) {
      TREEFOLD_INDEPENDENT
      for (std::int64_t i = 0; i < count; ++i) y[i] = blend(x[i], y[i]);
    } else {
      TREEFOLD_INDEPENDENT
      for (std::int64_t i = 0; i < count; ++i) y[i] = blend(x[i]);
    }
  }

  const Axpby& call_;
  Blend<T> blend_;
};

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
