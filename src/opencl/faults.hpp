// Queues the checks of offsets, keys and columns, and reads their record. The queue must stay locked from a
// kernel that may suspect an index until its report.
#pragma once

#include <climits>

#include "opencl/setting.hpp"
#include "treefold/plan/segments.hpp"

namespace treefold::detail::opencl {

inline constexpr TfFaults no_faults = {UINT_MAX, 0, 0, 0, 0, 0, 0, 0, 0};

Fault fault_in(const TfFaults& record);

// A call's name, as the record holds it.
inline std::int64_t number_of(const char* call) { return reinterpret_cast<std::intptr_t>(call); }

// By how much indices up to `highest` are shifted to fit the record.
int suspect_shift(const Setting& setting, std::int64_t highest);

// Before any kernel that may suspect an index, so that a failed build cannot leave a suspect unreported.
Program& build_checks(const Setting& setting);

// Does nothing if they are trusted. Later kernels find the verdict in the record.
void check_offsets(const Setting& setting, const Segments& segments);

struct IndexCheck {
  const char* call;
  FaultKind kind;
  IndexArray indices;
  std::int64_t elements;
  std::int64_t limit;
  const Segments* rows;  // if not null, only the elements in these count
};

void report_suspect(const Setting& setting, const IndexCheck& check);

}  // namespace treefold::detail::opencl
