#include "cpu/chunks.hpp"
#include "cpu/kernels/build.hpp"

namespace treefold::detail::cpu {

template <InstructionSet set>
void axpby_builtin(const Axpby& call, int threads) {
  visit_dtype(working_dtype(Op::sum, call.x_type, call.y_type), [&]<class T>(Tag<T>) {
    if constexpr (works_in<Family::dot, T>()) {
      const StandardFloatMode mode;
      const Blender<T> blender(call);
      Chunks(call.length, threads).for_each([&](int /*chunk*/, std::int64_t begin, std::int64_t end) {
        blender.blend(begin, end);
      });
    }
  });
}

template void axpby_builtin<this_set>(const Axpby&, int);

}  // namespace treefold::detail::cpu
