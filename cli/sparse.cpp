#include "sparse.hpp"

#include <algorithm>
#include <complex>
#include <numeric>
#include <utility>

namespace treefold::cli {
namespace {

// Where the entries with each key start once they are sorted, and then where they all end.
template <class Offset, class T>
Buffer<Offset> offsets_by(SparseIndex Entry<T>::* key, std::int64_t keys,
                          const std::vector<Entry<T>>& entries) {
  Buffer<Offset> offsets(on_cpu(), {keys + 1});
  Offset* counts = offsets.data();
  std::fill_n(counts, keys + 1, 0);
  for (const Entry<T>& entry : entries) ++counts[entry.*key + 1];
  std::partial_sum(counts, counts + keys + 1, counts);
  return offsets;
}

// A counting sort, so stable and linear.
template <class T>
void sort_by(SparseIndex Entry<T>::* key, std::int64_t keys, std::vector<Entry<T>>& entries) {
  auto next = offsets_by<std::int64_t>(key, keys, entries);
  std::vector<Entry<T>> sorted(entries.size());
  for (const Entry<T>& entry : entries) sorted[next.data()[entry.*key]++] = entry;
  entries = std::move(sorted);
}

// Files mostly come sorted one way or another, which saves a pass.
template <class T>
bool rows_are_in_column_order(const std::vector<Entry<T>>& entries, std::int64_t rows) {
  std::vector<SparseIndex> last(rows);
  return std::ranges::all_of(entries, [&](const Entry<T>& entry) {
    return std::exchange(last[entry.row], entry.column) <= entry.column;
  });
}

template <class Part, class T>
AnyBuffer each(Part Entry<T>::* part, const std::vector<Entry<T>>& entries) {
  Buffer<Part> parts(on_cpu(), {entries.size()});
  std::ranges::transform(entries, parts.data(), part);
  return parts;
}

}  // namespace

template <class T>
SparseMatrix compress(std::vector<Entry<T>> entries, const Dims& shape) {
  constexpr auto row = &Entry<T>::row;
  if (!rows_are_in_column_order(entries, shape[0])) sort_by(&Entry<T>::column, shape[1], entries);
  if (!std::ranges::is_sorted(entries, {}, row)) sort_by(row, shape[0], entries);
  return {std::in_range<std::int32_t>(entries.size())
              ? AnyBuffer(offsets_by<std::int32_t>(row, shape[0], entries))
              : AnyBuffer(offsets_by<std::int64_t>(row, shape[0], entries)),
          each(&Entry<T>::column, entries), each(&Entry<T>::value, entries), shape};
}

template SparseMatrix compress(std::vector<Entry<std::int64_t>>, const Dims&);
template SparseMatrix compress(std::vector<Entry<std::uint64_t>>, const Dims&);
template SparseMatrix compress(std::vector<Entry<double>>, const Dims&);
template SparseMatrix compress(std::vector<Entry<std::complex<double>>>, const Dims&);

SparseMatrix copy_to_device(const Executor& executor, const SparseMatrix& on_host) {
  return {copy_to_device(executor, on_host.offsets), copy_to_device(executor, on_host.columns),
          copy_to_device(executor, on_host.values), on_host.shape};
}

}  // namespace treefold::cli
