// A Grouping that is kept and looked into.
#include "support/data.hpp"
#include "support/ragged_check.hpp"
#include "support/report.hpp"
#include "treefold/segments.hpp"

namespace treefold::test {
namespace {

using ScatterGrouping = RaggedTest;
TREEFOLD_ON_EVERY_BACKEND(ScatterGrouping);

Array download(const AnyBuffer& buffer) {
  Array array(buffer.dtype(), buffer.shape());
  buffer.copy_to_host(array.bytes.data(), array.bytes.size());
  return array;
}

TEST_P(ScatterGrouping, ListsEachGroupsValuesInOrder) {
  for (const Lengths& lengths : {Lengths(), repeated(0, 3), short_mix(), power_law(5000, 9000)}) {
    for (const std::int64_t spare : {0, 9}) {
      const RaggedCase call = {.by = By::grouping, .lengths = lengths, .index_type = int64, .spare = spare};
      const RaggedInput input = make_ragged_input(call);
      PlacedArray keys(executor(), input.indices);
      const Grouping grouping(executor(), keys.view(), lengths.count(), {.drop_out_of_range = spare > 0});
      EXPECT_EQ(grouping.num_groups(), lengths.count());
      ASSERT_EQ(grouping.size(), call.elements());
      std::vector<std::int64_t> order;
      for (const auto& places : members_of(call.by, input.indices, lengths.count()))
        order.insert(order.end(), places.begin(), places.end());
      expect_same_bits("offsets " + describe(call), download(grouping.offsets()),
                       integers(int32, lengths.offsets()));
      expect_same_bits("order " + describe(call), download(grouping.order()).slice(0, lengths.total()),
                       integers(int32, order));
    }
  }
}

TEST_P(ScatterGrouping, OutlivesItsKeysAndServesAnyValues) {
  RaggedCase call = {.by = By::grouping, .lengths = short_mix() + power_law(500, 3000)};
  const Array indices = make_ragged_input(call).indices;
  const Grouping grouping = [&] {
    PlacedArray keys(executor(), indices);
    return Grouping(executor(), keys.view(), call.results());
  }();
  for (const Op op : {Op::sum, Op::argmax, Op::var, Op::count, Op::sum}) {
    for (const DType type : {float32, float64}) {
      call.each = {.op = op, .in = type, .seed = call.each.seed + 1};
      call.features = call.each.seed % 3 == 0 ? Dims{5} : Dims{};
      const Array values = make_input(call.line(call.elements()));
      Stage stage(executor(), describe(call));
      const AnyView in = stage.input("values", values);
      const AnyView out = stage.output("out", call.each.out_type(), call.with_features(call.results()));
      stage.run([&] { scatter_reduce(executor(), in, grouping, out, op); });
      stage.expect("out", ragged_reference(call, {values, indices, call.results()}));
    }
  }
}

}  // namespace
}  // namespace treefold::test
