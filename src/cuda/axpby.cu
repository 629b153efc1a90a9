// y = alpha * x + beta * y.
#include "cuda/dispatch.hpp"
#include "cuda/for_each.cuh"
#include "treefold/cuda/registers.cuh"

namespace treefold::detail::gpu {
namespace {

template <class T>
struct Update {
  static constexpr int items = 4;

  Axpby call;

  TREEFOLD_DEVICE void operator()(std::int64_t first) const {
    const Blend<T> blend(call);
    const int valid = clamped(divide_up(call.length - first, max_block_threads), items);
    const std::int64_t y_step = call.y_step * max_block_threads;
    T x[items];
    T y[items] = {};
    load_input<items>(LoadAny<T>{call.x, call.x_type}, first * call.x_step, call.x_step * max_block_threads,
                      valid, x);
    if (blend.reads_y())
      load_input<items>(LoadAny<T>{call.y, call.y_type}, first * call.y_step, y_step, valid, y);
#pragma unroll
    for (int k = 0; k < items; ++k) y[k] = blend.reads_y() ? blend(x[k], y[k]) : blend(x[k]);
    StoreAny<T>{call.y, call.y_type}.visit([&](const auto& typed) {
      for_each_element<items>(typed, first * call.y_step, y_step, valid,
                              [&](int k, const auto& sink, std::int64_t at) { sink(at, y[k]); });
    });
  }
};

}  // namespace

void axpby(const Backend& backend, const Axpby& call) {
  visit_dtype(working_dtype(Op::sum, call.x_type, call.y_type), [&]<class T>(Tag<T>) {
    if constexpr (works_in<Family::dot, T>())
      for_each_index<Update<T>::items>(backend, call.length, Update<T>{call});
  });
}

}  // namespace treefold::detail::gpu
