// Runs a call on ragged lines and reports whatever is wrong.
#pragma once

#include "support/backends.hpp"
#include "support/ragged_case.hpp"
#include "support/stage.hpp"
#include "treefold/grouping.hpp"

namespace treefold::test {

// A case with its arrays in place. Their types and shapes are the case's.
class RaggedRun {
 public:
  RaggedRun(const Executor& executor, const RaggedCase& call, const RaggedInput& input);

  // Makes the call and waits. It throws what the library throws.
  void run();
  [[nodiscard]] Array out() const;
  // Against the reference, with the keys and the number of any runs.
  void check_results() const;

 private:
  void reduce(const Grouping* grouping);
  void scan() const;

  Executor executor_;
  RaggedCase call_;
  std::int64_t results_;
  Stage stage_;
  AnyView values_;
  AnyView indices_;
  AnyView out_;
  AnyView out_keys_;
  AnyView run_count_;
  std::int64_t returned_count_ = -1;
};

class RaggedTest : public BackendTest {
 protected:
  // On generated input, against the reference.
  void check(const RaggedCase& call) const { check(call, make_ragged_input(call)); }
  void check(const RaggedCase& call, const RaggedInput& input) const;
  void check_every_call(const RaggedCase& base) const;
  // Returns `out` unchecked. The input's types and features replace the case's, here and in `check`.
  [[nodiscard]] Array run(const RaggedCase& call, const RaggedInput& input) const;
};

// `call` with the types and features of `input`.
RaggedCase with_input(RaggedCase call, const RaggedInput& input);

}  // namespace treefold::test
