// A CSR matrix of floats or doubles times a vector, where all the arrays are contiguous. Unless a row is very
// long, its products never leave the registers.
#pragma once

#include "treefold/cpu/run_segments.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

// Column is unsigned, so that one comparison checks it.
template <class T, class Column>
class SparseProduct {
 public:
  static bool suits(const Segments& rows) {
    // Beyond that, a negative column could pass for a large one.
    constexpr auto most_columns = static_cast<std::int64_t>(~Column{0} / 2);
    return size_of(rows.columns.dtype) == sizeof(Column) && rows.column_count <= most_columns &&
           rows.order.data == nullptr && rows.columns.step == 1 && rows.along.in == 1 && rows.along.in2 == 1;
  }

  SparseProduct(const T* values, const T* x, const Segments& rows)
      : products_{values, static_cast<const Column*>(rows.columns.data), x,
                  static_cast<Column>(rows.column_count), &rows} {}

  template <class Sink>
  void multiply(const Sink& sink, const Outside<T>& outside, int threads) const {
    check_offsets(*products_.rows, threads);
    const ErasedSegmentSource source = {{nullptr, &products_, gather_products}, nullptr, add_up};
    SegmentedCall(Task<Sum<T>, ErasedSource, Sink>{{}, source.lines, sink, outside}, source, *products_.rows,
                  Algorithm::reduce, threads, {.batch_bytes = sparse_batch_bytes})
        .reduce({});
  }

 private:
  struct Products {
    const T* values;
    const Column* columns;
    const T* x;
    Column column_count;
    const Segments* rows;
    std::int64_t look_ahead_until = 0;  // the entries before this one ask for later entries' part of x

    TREEFOLD_HOST_INLINE T operator()(std::int64_t entry) const {
      const Column column = columns[entry];
      if (column >= column_count) [[unlikely]]
        throw_column_fault(*rows);
      return values[entry] * x[column];
    }
    TREEFOLD_HOST_INLINE void prefetch(std::int64_t entry) const {
      prefetch_after<unrolled_length>(values + entry);
      prefetch_after<unrolled_length>(columns + entry);
      if (entry >= look_ahead_until) return;
      TREEFOLD_UNROLL
      for (int k = 0; k < unrolled_length; ++k) prefetch_at(x, columns[entry + prefetched_entries + k]);
    }
  };

  // The column is yet to be checked, so this is no pointer arithmetic.
  TREEFOLD_HOST_INLINE static void prefetch_at(const T* x, Column column) {
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(x) + column * sizeof(T);
    __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);  // NOLINT(performance-no-int-to-ptr)
  }

  static void gather_products(const void* source, const Patch& patch, void* buffer) {
    load_stretch(*static_cast<const Products*>(source), patch.place.per_line, KnownStep<1>{}, patch.size(),
                 static_cast<T*>(buffer));
  }

  static void add_up(const void* source, const Batch& batch, void* totals) {
    Products products = *static_cast<const Products*>(source);
    const std::int64_t* const bounds = batch.bounds;
    if (batch.elements() > 0) {
      const Column first = products.columns[bounds[0]];
      const Column last = products.columns[bounds[batch.count] - 1];
      if ((first < last ? last - first : first - last) > widest_band_bytes / sizeof(T))
        products.look_ahead_until = products.rows->elements - prefetched_entries - unrolled_length;
    }
    for (std::int64_t k = 0, count = batch.count; k < count; ++k) {
      static_cast<T*>(totals)[k] =
          bounds[k] == bounds[k + 1] ? 0 : reduce_singly(Sum<T>{}, products, bounds[k], bounds[k + 1]);
    }
  }

  Products products_;
};

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
