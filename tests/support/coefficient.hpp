// An alpha or a beta, as plain data.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/types.hpp"
#include "treefold/core/scalar.hpp"

namespace treefold::test {

struct Coefficient {
  enum Place : std::uint8_t { host, device, numerator_on_device, denominator_on_device };

  Scalar numerator = 1;
  std::optional<Scalar> denominator = std::nullopt;
  bool negated = false;
  Place place = host;
};

// Each way of giving one that suits results of `type`, with 0, 1 and numbers that must be rounded.
std::vector<Coefficient> coefficients_for(DType type);

std::string describe(const Coefficient& factor);

}  // namespace treefold::test
