// The rows or the columns of a CSR matrix, as segments.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backend.hpp"
#include "treefold/buffer.hpp"
#include "treefold/csr.hpp"

namespace treefold::detail {

struct KeptCsr {
  std::string device;  // the name of the executor that made it
  Segments rows;
  std::optional<Segments> columns;
  std::vector<AnyBuffer> memory;
};

// Checks all that the host can. The segments have no steps for x and y yet.
Segments rows_of(const char* call, const Backend& backend, const CsrMatrix& matrix);

// Calls `queue` with the columns, which last for the work that it queues.
void with_columns(const Backend& backend, const Segments& rows,
                  const std::function<void(const Segments&)>& queue);

}  // namespace treefold::detail
