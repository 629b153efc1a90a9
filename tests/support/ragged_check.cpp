#include "support/ragged_check.hpp"

#include <span>

#include "support/report.hpp"
#include "treefold/segments.hpp"

namespace treefold::test {

RaggedRun::RaggedRun(const Executor& executor, const RaggedCase& call, const RaggedInput& input)
    : executor_(executor),
      call_(call),
      results_(input.results),
      stage_(executor, describe(call), call.each.margins) {
  const Case& each = call.each;
  indices_ = stage_.input("indices", input.indices, call.index_layout);
  if (each.in_place) {
    out_ = values_ = stage_.input_and_output("values", input.values, each.in_layout);
    out_.dtype = each.out_type();
  } else {
    values_ = stage_.input("values", input.values, each.in_layout);
    out_ = stage_.output("out", each.out_type(), call.with_features(results_), each.out_layout);
  }
  if (call.reduces() && finds_runs(call.by))
    out_keys_ = stage_.output("out_keys", call.index_type, {results_}, call.out_keys_layout);
  if (call.reduces() && call.by == By::runs) run_count_ = stage_.output("run_count", int64, {});
}

void RaggedRun::run() {
  std::optional<Grouping> grouping;
  stage_.run([&] {
    if (call_.by == By::grouping)
      grouping.emplace(executor_, indices_, results_, GroupingOptions{.drop_out_of_range = call_.spare > 0});
    call_.reduces() ? reduce(grouping ? &*grouping : nullptr) : scan();
  });
}

void RaggedRun::reduce(const Grouping* grouping) {
  const Case& each = call_.each;
  const SegmentReduceOptions options = {each.initial, call_.fill, each.skip_nan, each.ddof};
  const ScatterOptions scatter = {each.initial, call_.fill, each.skip_nan, each.ddof,
                                  call_.by == By::keys && call_.spare > 0};
  switch (call_.by) {
    case By::offsets: return segment_reduce(executor_, values_, indices_, out_, each.op, options);
    case By::runs:
      return reduce_by_key(executor_, indices_, values_, out_keys_, out_, run_count_, each.op, options);
    case By::keys: return scatter_reduce(executor_, values_, indices_, out_, each.op, scatter);
    case By::grouping: return scatter_reduce(executor_, values_, *grouping, out_, each.op, scatter);
    case By::counted_runs:
      returned_count_ = reduce_by_key(executor_, indices_, values_, out_keys_, out_, each.op, options);
  }
}

void RaggedRun::scan() const {
  const Case& each = call_.each;
  const SegmentScanOptions options = {each.form == exclusive, each.reverse, each.initial, each.skip_nan};
  if (call_.by == By::offsets) return segment_scan(executor_, values_, indices_, out_, each.op, options);
  scan_by_key(executor_, indices_, values_, out_, each.op, options);
}

Array RaggedRun::out() const {
  Array result = stage_.fetch(call_.each.in_place ? "values" : "out");
  result.type = call_.each.out_type();
  return result;
}

void RaggedRun::check_results() const {
  const RaggedInput input = {stage_.placed("values"), stage_.placed("indices"), results_};
  expect_same_bits(describe(call_), out(), ragged_reference(call_, input));
  if (!call_.reduces() || !finds_runs(call_.by)) return;

  Array keys = poisoned(call_.index_type, {results_});
  std::int64_t runs = 0;
  for (const auto& places : members_of(call_.by, input.indices, results_))
    keys.set_rows({runs++}, input.indices.slice(places[0], 1));
  stage_.expect("out_keys", keys);
  if (call_.by == By::runs) return stage_.expect("run_count", array_of(runs));
  expect_same_bits("the count returned " + describe(call_), array_of(returned_count_), array_of(runs));
}

RaggedCase with_input(RaggedCase call, const RaggedInput& input) {
  call.each.in = input.values.type;
  call.features = std::span(input.values.shape.begin() + 1, input.values.shape.end());
  call.index_type = input.indices.type;
  return call;
}

void RaggedTest::check(const RaggedCase& call, const RaggedInput& input) const {
  expect_no_error(describe(call), [&] {
    RaggedRun placed(executor(), with_input(call, input), input);
    placed.run();
    placed.check_results();
  });
}

void RaggedTest::check_every_call(const RaggedCase& base) const {
  for (const RaggedCase& call : every_call(base)) check(call);
}

Array RaggedTest::run(const RaggedCase& call, const RaggedInput& input) const {
  RaggedRun placed(executor(), with_input(call, input), input);
  placed.run();
  return placed.out();
}

}  // namespace treefold::test
