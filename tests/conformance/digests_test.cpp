// Guards the promise that the bits stay the same in every release. A row of digests.inc is never changed.
// To add rows for a new operator or type, run
//   treefold_conformance --gtest_filter=DigestTable.*
// and paste the missing rows that it prints.
#include <algorithm>
#include <functional>
#include <iomanip>
#include <sstream>

#include "support/backends.hpp"
#include "support/data.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"

namespace treefold::test {
namespace {

// The table's columns.
const std::array<Case, 4> samples = {{
    {.shape = {20'011}},
    {.shape = {1027, 3}, .axes = Dims{0}},
    {.shape = {37, 130}, .axes = Dims{1}},
    {.shape = {5, 41, 9}, .axes = Dims{1}, .flavour = Flavour::non_finite},
}};

struct Row {
  Op op;
  DType type;
  std::array<std::uint64_t, samples.size()> digests;
};

const std::vector<Row> table = {
#include "conformance/digests.inc"
};

using Evaluate = std::function<Array(const Case&, const Array& input)>;

// Each digest covers a reduction, an inclusive scan, and a reverse exclusive scan with an initial value.
Row compute_row(Op op, DType type, const Evaluate& evaluate) {
  Row row = {op, type, {}};
  for (std::size_t column = 0; column < samples.size(); ++column) {
    for (const Form form : every_form) {
      Case call = samples[column];
      call.form = form;
      call.op = op;
      call.in = type;
      call.reverse = form == exclusive;
      if (!call.is_offered()) continue;
      if (form == exclusive) call.initial = make_initial(call);
      row.digests[column] = scramble(row.digests[column]) ^ digest(evaluate(call, make_input(call)));
    }
  }
  return row;
}

std::string text_of(const Row& row) {
  std::ostringstream text;
  text << "{Op::" << name(row.op) << ", " << (row.type == boolean ? "boolean" : name(row.type)) << ", {";
  const char* separator = "";
  for (const std::uint64_t digest : row.digests)
    text << std::exchange(separator, ", ") << "0x" << std::hex << std::setfill('0') << std::setw(16)
         << digest;
  return text.str() + "}},";
}

void check_table(const Evaluate& evaluate) {
  ASSERT_FALSE(table.empty());
  for (const Row& row : table) {
    const Row computed = compute_row(row.op, row.type, evaluate);
    if (computed.digests != row.digests)
      report_failure("the table has " + text_of(row), "but the result is " + text_of(computed));
  }
}

TEST(DigestTable, HasARowForEveryOperatorAndType) {
  std::string missing;
  for (const Op op : every_op) {
    for (const DType type : every_type) {
      const bool listed =
          std::ranges::any_of(table, [&](const Row& row) { return row.op == op && row.type == type; });
      if (!listed && accepts(op, type, result_dtype(op, type)))
        missing += text_of(compute_row(op, type, reference)) + '\n';
    }
  }
  EXPECT_TRUE(missing.empty()) << "digests.inc lacks these rows:\n" << missing;
}

TEST(DigestTable, AgreesWithTheReference) { check_table(reference); }

using Digests = BackendTest;
TREEFOLD_ON_EVERY_BACKEND(Digests);

TEST_P(Digests, SixTheBitsAreThoseOfEarlierReleases) {
  check_table([&](const Case& call, const Array& input) { return run(call, input); });
}

}  // namespace
}  // namespace treefold::test
