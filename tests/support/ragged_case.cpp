#include "support/ragged_case.hpp"

#include <algorithm>
#include <numeric>

#include "support/reference.hpp"

namespace treefold::test {

std::int64_t RaggedCase::results() const {
  if (!reduces()) return elements();
  return finds_runs(by) ? lengths.count() - std::ranges::count(lengths.each, 0) + spare : lengths.count();
}

Dims RaggedCase::with_features(std::int64_t extent) const {
  Dims shape = {extent};
  for (const std::int64_t feature : features) shape.push_back(feature);
  return shape;
}

Case RaggedCase::line(std::int64_t length) const {
  Case call = each;
  call.shape = with_features(length);
  call.axes = Dims{0};
  return call;
}

std::vector<RaggedCase> every_call(const RaggedCase& base) {
  std::vector<RaggedCase> calls;
  for (const By by : every_division) {
    for (const Form form : every_form) {
      RaggedCase call = base;
      call.by = by;
      call.each.form = form;
      call.each.reverse =
          form != reduction && (base.each.seed + (form == exclusive) + (by == By::runs)) % 2 == 0;
      if (call.is_offered()) calls.push_back(call);
    }
  }
  return calls;
}

std::string describe(const RaggedCase& call) {
  constexpr std::array divisions = {"offsets", "runs", "counted runs", "keys", "a grouping"};
  return std::string("by ") + divisions.at(static_cast<std::size_t>(call.by)) + ", " +
         std::string(name(call.index_type)) + ' ' + describe(call.index_layout, {1}) + ", lengths " +
         call.lengths.name + ", spare " + std::to_string(call.spare) +
         (call.fill ? ", fill " + describe(*call.fill) : "") + ": " + describe(call.line(call.elements()));
}

Members members_of(By by, const Array& indices, std::int64_t results) {
  const std::vector<std::int64_t> items = to_integers(indices);
  Members lines(scatters(by) ? results : 0);
  for (std::int64_t i = 0; i < std::ssize(items); ++i) {
    if (scatters(by)) {
      if (items[i] >= 0 && items[i] < results) lines[items[i]].push_back(i);
    } else if (finds_runs(by)) {
      if (i == 0 || items[i] != items[i - 1]) lines.emplace_back();
      lines.back().push_back(i);
    } else if (i > 0) {
      auto& line = lines.emplace_back(items[i] - items[i - 1]);
      std::iota(line.begin(), line.end(), items[i - 1]);
    }
  }
  return lines;
}

Array ragged_reference(const RaggedCase& call, const RaggedInput& input) {
  const DType type = call.each.out_type();
  Array out = call.each.in_place ? input.values : poisoned(type, call.with_features(input.results));
  out.type = type;
  Array of_nothing = reference(call.line(0), input.values.rows({}));
  if (call.fill) {
    const Array fill = array_of(*call.fill);
    for (std::size_t i = 0; i < of_nothing.bytes.size(); ++i)
      of_nothing.bytes[i] = fill.bytes[i % size_of(type)];
  }
  std::int64_t number = 0;
  for (const auto& places : members_of(call.by, input.indices, input.results)) {
    const Array results =
        places.empty() ? of_nothing : reference(call.line(std::ssize(places)), input.values.rows(places));
    call.reduces() ? out.set_rows({number++}, results) : out.set_rows(places, results);
  }
  return out;
}

}  // namespace treefold::test
