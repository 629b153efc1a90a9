// One pass counts the runs that start in each chunk, and a second writes them.
#include <numeric>
#include <vector>

#include "cpu/chunks.hpp"
#include "cpu/key_passes.hpp"

namespace treefold::detail::cpu {
namespace {

// Key is unsigned, since equality does not depend on the sign.
template <class Key>
class RunFinder {
 public:
  RunFinder(const RunSearch& search, const Key* keys)
      : search_(search), keys_(keys), step_(search.keys.step) {}

  void find(const Chunks& chunks) const {
    std::vector<std::int64_t> before(chunks.count() + 1);
    chunks.for_each([&](int chunk, std::int64_t begin, std::int64_t end) {
      before[chunk + 1] = count_heads(begin, end);
    });
    std::partial_sum(before.begin(), before.end(), before.begin());
    const std::int64_t runs = before.back();
    if (runs > search_.room)
      throw_fault({FaultKind::run_count, DType::int64, search_.call, 0, runs, search_.room});
    chunks.for_each([&](int chunk, std::int64_t begin, std::int64_t end) {
      for (std::int64_t run = before[chunk]; begin < end; begin += keys_per_step)
        run += write_heads(begin, std::min(begin + keys_per_step, end), run);
    });
    search_.offsets.set(runs, search_.elements);
    *search_.count = runs;
  }

 private:
  [[nodiscard]] bool differs(std::int64_t i) const { return keys_[i * step_] != keys_[(i - 1) * step_]; }

  [[nodiscard]] std::int64_t count_heads(std::int64_t begin, std::int64_t end) const {
    std::int64_t heads = begin == 0 && end > 0 ? 1 : 0;
    for (std::int64_t i = begin + heads; i < end; ++i) heads += differs(i) ? 1 : 0;
    return heads;
  }

  // Returns how many there were. No branch depends on a key, since short runs would mispredict it.
  [[nodiscard]] std::int64_t write_heads(std::int64_t begin, std::int64_t end, std::int64_t first_run) const {
    std::int64_t heads[keys_per_step];
    heads[0] = 0;
    std::int64_t count = begin == 0 ? 1 : 0;
    for (std::int64_t i = begin + count; i < end; ++i) {
      heads[count] = i;
      count += differs(i) ? 1 : 0;
    }
    search_.offsets.visit([&]<class Offset>(Offset* offsets) {
      for (std::int64_t k = 0; k < count; ++k)
        offsets[(first_run + k) * search_.offsets.step] = static_cast<Offset>(heads[k]);
    });
    if (auto* run_keys = static_cast<Key*>(search_.run_keys.data); run_keys != nullptr) {
      for (std::int64_t k = 0; k < count; ++k)
        run_keys[(first_run + k) * search_.run_keys.step] = keys_[heads[k] * step_];
    }
    return count;
  }

  const RunSearch& search_;
  const Key* keys_;
  std::int64_t step_;
};

}  // namespace

void find_runs(const RunSearch& search, int threads, const Tuning& tuning) {
  search.keys.visit([&]<class Key>(const Key* keys) {
    RunFinder(search, reinterpret_cast<const std::make_unsigned_t<Key>*>(keys))
        .find(Chunks(search.elements, threads, tuning));
  });
}

}  // namespace treefold::detail::cpu
