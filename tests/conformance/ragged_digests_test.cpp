// As digests_test.cpp, for the ragged calls, matvec and axpby. A row of ragged_digests.inc is never changed.
// To add rows, run
//   treefold_conformance --gtest_filter=RaggedDigestTable.*
// and paste the missing rows that it prints.
#include <iomanip>
#include <map>
#include <sstream>

#include "support/data.hpp"
#include "support/product_check.hpp"
#include "support/ragged_check.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"

namespace treefold::test {
namespace {

using Table = std::map<std::string, std::uint64_t>;

const Table committed = {
#include "conformance/ragged_digests.inc"
};

const Lengths lengths = {3, 0, 1, 70, 1100, 0, 17, 2, 300};
const Coefficient alpha = {0.7};
const Coefficient beta = {1, 3, true};

// From the reference if there is no executor.
class Digester {
 public:
  explicit Digester(const Executor* executor) : executor_(executor) {}

  Table compute() && {
    for (const DType type : {int32, float16, bfloat16, float32, float64, complex64, complex128}) {
      for (const Op op : every_op) {
        for (const RaggedCase& call : every_call({.each = {.op = op, .in = type}, .lengths = lengths}))
          add("ragged " + std::string(name(op)), type, ragged(call));
      }
      for (const bool transpose : {false, true}) {
        ProductCase call = {
            .transpose = transpose, .type = type, .shape = {37, 130}, .rows = lengths, .columns = 90};
        if (transpose && is_inexact(type)) std::tie(call.alpha, call.beta) = std::pair(alpha, beta);
        add("dense matvec", type, product(call));
        call.matrix = Matrix::csr;
        add("CSR matvec", type, product(call));
      }
      if (is_inexact(type)) add("axpby", type, update(type));
    }
    return std::move(table_);
  }

 private:
  void add(const std::string& subject, DType type, const Array& result) {
    std::uint64_t& row = table_[subject + ' ' + std::string(name(type))];
    row = scramble(row) ^ digest(result);
  }

  [[nodiscard]] Array ragged(const RaggedCase& call) const {
    const RaggedInput input = make_ragged_input(call);
    if (executor_ == nullptr) return ragged_reference(call, input);
    RaggedRun placed(*executor_, call, input);
    placed.run();
    return placed.out();
  }

  [[nodiscard]] Array product(const ProductCase& call) const {
    const ProductInput input = make_product_input(call);
    return executor_ == nullptr ? product_reference(call, input) : run_product(*executor_, call, input);
  }

  [[nodiscard]] Array update(DType type) const {
    const Array x = make_input({.in = type, .shape = {1027}});
    const Array y = make_input({.in = type, .shape = {1027}, .flavour = Flavour::non_finite, .seed = 2});
    if (executor_ == nullptr) return axpby_reference(alpha, x, beta, y);
    Stage stage(*executor_, "axpby");
    axpby(*executor_, stage.factor("alpha", alpha), stage.input("x", x), stage.factor("beta", beta),
          stage.input_and_output("y", y));
    return stage.fetch("y");
  }

  const Executor* executor_;
  Table table_;
};

void expect_committed(const Table& computed) {
  std::ostringstream missing;
  for (const auto& [subject, bits] : computed) {
    if (!committed.contains(subject)) {
      missing << "{\"" << subject << "\", 0x" << std::hex << std::setfill('0') << std::setw(16) << bits
              << "},\n";
    } else if (committed.at(subject) != bits) {
      report_failure(subject, "does not have the digest in the table");
    }
  }
  EXPECT_EQ(computed.size(), committed.size());
  EXPECT_TRUE(missing.str().empty()) << "ragged_digests.inc lacks these rows:\n" << missing.str();
}

TEST(RaggedDigestTable, AgreesWithTheReference) { expect_committed(Digester(nullptr).compute()); }

using RaggedDigests = BackendTest;
TREEFOLD_ON_EVERY_BACKEND(RaggedDigests);

TEST_P(RaggedDigests, TheBitsAreThoseOfEarlierReleases) { expect_committed(Digester(&executor()).compute()); }

}  // namespace
}  // namespace treefold::test
