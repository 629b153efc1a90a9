// One call on ragged lines, as plain data, with its input and its right answer.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/array.hpp"
#include "support/case.hpp"
#include "support/lengths.hpp"

namespace treefold::test {

enum class By : std::uint8_t {
  offsets,       // segment_reduce or segment_scan
  runs,          // reduce_by_key or scan_by_key
  counted_runs,  // the reduce_by_key that returns the number of runs
  keys,          // scatter_reduce
  grouping,      // the same with a Grouping
};
inline constexpr std::array every_division = {By::offsets, By::runs, By::counted_runs, By::keys,
                                              By::grouping};

constexpr bool finds_runs(By by) { return by == By::runs || by == By::counted_runs; }
constexpr bool scatters(By by) { return by == By::keys || by == By::grouping; }

struct RaggedCase {
  By by = By::offsets;
  Case each = {};        // what is done to each line; its shape and axes are ignored
  Lengths lengths = {};  // runs leave out the empty ones
  Dims features = {};
  std::optional<Scalar> fill = std::nullopt;  // of the result's type
  DType index_type = int32;                   // of the offsets or keys
  Layout index_layout = {};
  Layout out_keys_layout = {};
  // Segments have this many unused values at each end, and groups twice as many whose keys are out of range
  // and to be dropped. Runs have this many results to spare.
  std::int64_t spare = 0;

  [[nodiscard]] bool reduces() const { return each.form == reduction; }
  // False also for a scan that the division does not have.
  [[nodiscard]] bool is_offered() const { return each.is_offered() && (reduces() || by <= By::runs); }
  [[nodiscard]] std::int64_t elements() const { return lengths.total() + (finds_runs(by) ? 0 : 2 * spare); }
  // The extent of the output's first axis.
  [[nodiscard]] std::int64_t results() const;
  [[nodiscard]] Dims with_features(std::int64_t extent) const;
  // The plain call that gives the results of a line of `length` elements.
  [[nodiscard]] Case line(std::int64_t length) const;
};

// Each call that there is: five reductions, and an inclusive and an exclusive scan of segments and of runs.
// Some of the scans are reversed, by the seed. Those that `base` does not allow are left out.
std::vector<RaggedCase> every_call(const RaggedCase& base);

std::string describe(const RaggedCase& call);

struct RaggedInput {
  Array values;
  Array indices;  // offsets or keys
  std::int64_t results;
};

// Each line has data of its own that suits its length. The committed digests depend on these values.
RaggedInput make_ragged_input(const RaggedCase& call);

// The places of each line's values.
using Members = std::vector<std::vector<std::int64_t>>;
Members members_of(By by, const Array& indices, std::int64_t results);

// All of `out`, with poison where nothing is to be written, or the input if the call runs in place.
Array ragged_reference(const RaggedCase& call, const RaggedInput& input);

}  // namespace treefold::test
