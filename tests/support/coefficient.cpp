#include "support/coefficient.hpp"

#include <complex>

#include "support/case.hpp"

namespace treefold::test {

std::vector<Coefficient> coefficients_for(DType type) {
  std::vector<Coefficient> on_host = {{0},
                                      {1},
                                      {.numerator = 1, .negated = true},
                                      {std::uint8_t{3}},
                                      {.numerator = std::int64_t{101}, .negated = true}};
  if (is_inexact(type)) {
    on_host.insert(on_host.end(),
                   {{-0.0}, {0.1}, {-1.7F}, {Float16{0x3555}}, {1, 3}, {0.7F, -0.3, true}, {0, 7.0F}});
  }
  if (is_complex(type)) {
    on_host.insert(on_host.end(), {{std::complex(0.3, -1.1)},
                                   {std::complex(0.0F, 1.0F)},
                                   {std::complex(1.0F, 0.7F)},
                                   {std::complex(0.9, 0.1), 7.0F, true}});
  }
  std::vector<Coefficient> factors;
  for (Coefficient factor : on_host) {
    for (const auto place : {Coefficient::host, Coefficient::device, Coefficient::numerator_on_device,
                             Coefficient::denominator_on_device}) {
      factor.place = place;
      if (place <= Coefficient::device || factor.denominator) factors.push_back(factor);
    }
  }
  return factors;
}

std::string describe(const Coefficient& factor) {
  constexpr std::array places = {"", " on the device", " with the numerator on the device",
                                 " with the denominator on the device"};
  return (factor.negated ? "minus " : "") + describe(factor.numerator) +
         (factor.denominator ? " over " + describe(*factor.denominator) : "") + places.at(factor.place);
}

}  // namespace treefold::test
