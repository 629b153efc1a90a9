#include "csr.hpp"

#include <algorithm>

#include "checks/views.hpp"
#include "temporary.hpp"
#include "treefold/core/message.hpp"

namespace treefold {
namespace detail {
namespace {

// What a transpose needs: the offsets of the columns, and the index and the row of each entry.
struct ColumnRooms {
  explicit ColumnRooms(const Segments& rows)
      : type(index_type_for(std::max({rows.elements, rows.count, rows.column_count}))),
        rooms{{rows.column_count + 1, size_of(type)},
              {rows.elements, size_of(type)},
              {rows.elements, size_of(type)}} {}

  DType type;
  Room rooms[3];
};

Segments transposed(const Backend& backend, const Segments& rows, DType type,
                    const std::array<void*, 3>& arrays) {
  const KeySort sort = {
      rows.call,         rows.columns, rows.elements, rows.column_count, FaultKind::column, {arrays[0], type},
      {arrays[1], type}, nullptr,      &rows,         {arrays[2], type}};
  backend.sort_keys(sort);
  return {.call = rows.call,
          .offsets = readable(sort.offsets),
          .count = sort.groups,
          .elements = rows.elements,
          .trusted = true,
          .order = readable(sort.order),
          .columns = readable(sort.sorted_rows),
          .column_count = rows.count,
          .along = rows.along};
}

KeptCsr make_plan(const Executor& executor, const CsrMatrix& matrix, const CsrPlanOptions& options) {
  const Backend& backend = executor.backend();
  backend.check_may_wait();
  KeptCsr kept = {executor.name(), rows_of("CsrPlan", backend, matrix), std::nullopt, {}};
  const auto keep = [&](std::size_t bytes) {
    return kept.memory.emplace_back(executor, DType::uint8, Dims{bytes}).data();
  };
  const DType working =
      working_dtype(Op::sum, matrix.values.dtype, result_dtype(Op::sum, matrix.values.dtype));
  kept.rows.schedule = backend.schedule(kept.rows, working, keep);
  // So that no plan of a bad matrix exists, and any stream may use this one.
  backend.wait();
  kept.rows.trusted = true;
  if (options.transpose) {
    const ColumnRooms needed(kept.rows);
    std::array<void*, 3> arrays = {};
    std::ranges::transform(needed.rooms, arrays.begin(),
                           [&](const Room& room) { return keep(room.elements * room.element_bytes); });
    Segments& columns = kept.columns.emplace(transposed(backend, kept.rows, needed.type, arrays));
    columns.schedule = backend.schedule(columns, working, keep);
    backend.wait();
  }
  kept.rows.call = "matvec";
  return kept;
}

}  // namespace

Segments rows_of(const char* call, const Backend& backend, const CsrMatrix& matrix) {
  const Dims& shape = matrix.shape;
  if (shape.size() != 2 || !is_below(shape[0], max_ragged_extent + 1) ||
      !is_below(shape[1], max_ragged_extent + 1))
    fail(ErrorKind::shape, call, ": the matrix has shape ", shape, ", but needs two extents from 0 to 2^55");
  check_vector(call, argument_of(call, "values", matrix.values), backend);
  const std::int64_t entries = matrix.values.shape[0];
  if (entries > max_ragged_extent)
    fail(ErrorKind::shape, call, ": the matrix has ", entries, " entries, but the limit is 2^55");
  check_vector(call, argument_of(call, "columns", matrix.columns), backend, entries, "one for each value");
  check_vector(call, argument_of(call, "offsets", matrix.offsets), backend, shape[0] + 1,
               "one more than the matrix has rows");
  return {.call = call,
          .offsets = checked_indices(call, "offsets", matrix.offsets, IndexKind::position),
          .count = shape[0],
          .elements = entries,
          .columns = checked_indices(call, "columns", matrix.columns, IndexKind::position),
          .column_count = shape[1],
          .along = {step_along(matrix.values.shape, matrix.values.strides, 0), 0, 0, 0}};
}

void with_columns(const Backend& backend, const Segments& rows,
                  const std::function<void(const Segments&)>& queue) {
  const ColumnRooms needed(rows);
  with_temporaries(backend, needed.rooms,
                   [&](const auto& arrays) { queue(transposed(backend, rows, needed.type, arrays)); });
}

}  // namespace detail

CsrPlan::CsrPlan(const Executor& executor, const CsrMatrix& matrix, const CsrPlanOptions& options)
    : matrix_(matrix),
      kept_(std::make_shared<detail::KeptCsr>(detail::make_plan(executor, matrix, options))) {}

}  // namespace treefold
