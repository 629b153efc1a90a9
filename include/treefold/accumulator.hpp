// Reductions and scans of an array that arrives in chunks, with the bits of a single call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "treefold/core/op.hpp"
#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"
#include "treefold/options.hpp"

namespace treefold {

namespace detail {
struct Progress;
struct AccumulatorAccess;
}  // namespace detail

struct AccumulatorOptions {
  AxisSet axes = {0};       // they must include the leading one; AxisSet() is all
  std::int64_t offset = 0;  // the first row's index in the whole array
  // The result's. By default it is NumPy's, or that of `out` if the first chunk is scanned.
  std::optional<DType> dtype = std::nullopt;
  std::optional<Scalar> initial = std::nullopt;
  bool skip_nan = false;
};

struct ChunkScanOptions {
  bool exclusive = false;
};

struct SecondPassOptions {
  std::int64_t offset = 0;
  double ddof = 0;
};

// Sums up consecutive rows of an array, which is cut along its leading axis. The first chunk, even one with
// no rows, settles the type and the other extents. The state is on the host, so a call waits for its device.
// One that throws leaves the state as it was.
class Accumulator {
 public:
  // Refuses var and std: see `second_pass`.
  explicit Accumulator(Op op, const AccumulatorOptions& options = {});

  // Takes the next rows.
  template <Viewable In>
  Accumulator& add(const Executor& executor, In&& chunk) {
    add_view(executor, treefold::view(chunk));
    return *this;
  }

  // Also writes their part of the whole array's scan, which runs along axis 0 or along all. `out` is as for
  // `treefold::scan`. The accumulator must start at row 0.
  template <Viewable In, Viewable Out>
  Accumulator& scan(const Executor& executor, In&& chunk, Out&& out, const ChunkScanOptions& options = {}) {
    scan_view(executor, treefold::view(chunk), treefold::view(std::forward<Out>(out)), options);
    return *this;
  }

  // Takes in the rows of another, which lie just after these or just before.
  Accumulator& merge(const Accumulator& other);

  // The reduction of the rows so far, which must start at row 0. `out` is as for `reduce`.
  template <Viewable Out>
  void result(const Executor& executor, Out&& out) const {
    write_result(executor, treefold::view(std::forward<Out>(out)));
  }

  // The same where that is one value.
  template <Element T>
  [[nodiscard]] T result() const {
    T value{};
    write_result(on_cpu(), treefold::view(&value, {}));
    return value;
  }

  // Of a mean that has had the whole array: a new accumulator for var or std, to be given the array again.
  [[nodiscard]] Accumulator second_pass(Op op, const SecondPassOptions& options = {}) const;

  [[nodiscard]] Op op() const;
  // With the axes and the type as the first chunk has settled them.
  [[nodiscard]] AccumulatorOptions options() const;
  [[nodiscard]] std::int64_t offset() const { return options().offset; }
  [[nodiscard]] std::int64_t rows() const;
  // Both throw before the first chunk.
  [[nodiscard]] DType result_dtype() const;
  [[nodiscard]] Dims result_shape() const;

  // The state in a form that any machine and any later release can load.
  [[nodiscard]] std::vector<std::byte> save() const;
  static Accumulator load(std::span<const std::byte> saved);

 private:
  friend detail::AccumulatorAccess;
  explicit Accumulator(detail::Progress progress);

  void add_view(const Executor& executor, const AnyConstView& chunk);
  void scan_view(const Executor& executor, const AnyConstView& chunk, const AnyView& out,
                 const ChunkScanOptions& options);
  void write_result(const Executor& executor, const AnyView& out) const;

  std::shared_ptr<const detail::Progress> progress_;  // never changed, so a copy is cheap
};

}  // namespace treefold
