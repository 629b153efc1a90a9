// Runs a matrix-vector product and reports whatever is wrong.
#pragma once

#include "support/backends.hpp"
#include "support/product_case.hpp"

namespace treefold::test {

// Returns y unchecked, and throws what the library throws. Stray writes are reported either way.
Array run_product(const Executor& executor, const ProductCase& call, const ProductInput& input);

class ProductTest : public BackendTest {
 protected:
  // On generated input, against the reference.
  void check(const ProductCase& call) const { check(call, make_product_input(call)); }
  void check(const ProductCase& call, const ProductInput& input) const;
  // As it is, and transposed.
  void check_both_ways(ProductCase call) const;
  [[nodiscard]] Array run(const ProductCase& call, const ProductInput& input) const {
    return run_product(executor(), call, input);
  }
};

}  // namespace treefold::test
