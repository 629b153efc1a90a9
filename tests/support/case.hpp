// One call to the library, as plain data.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "support/layout.hpp"
#include "support/types.hpp"
#include "treefold/core/scalar.hpp"

namespace treefold::test {

enum class Form : std::uint8_t { reduction, inclusive, exclusive };
using enum Form;
inline constexpr std::array every_form = {reduction, inclusive, exclusive};

// What generated data is like. Integers have no such values, and get the ends of their range instead.
enum class Flavour : std::uint8_t {
  ordinary,
  non_finite,    // a few infinities, and NaNs of any sign and payload
  signed_zeros,  // little but +0 and -0
  subnormal,
};
inline constexpr std::array every_flavour = {Flavour::ordinary, Flavour::non_finite, Flavour::signed_zeros,
                                             Flavour::subnormal};

enum class Margins : std::uint8_t {
  guarded,  // known bytes around the array, and in it before it is written
  exact,    // for memory checkers: nothing to spare, and a dense output is left uninitialised
};

struct Case {
  Form form = reduction;
  Op op = Op::sum;
  DType in = float32;
  std::optional<DType> out = std::nullopt;  // NumPy's result type by default
  Dims shape = {};
  std::optional<Dims> axes = std::nullopt;  // all by default; a scan lists one
  bool reverse = false;
  std::optional<Scalar> initial = std::nullopt;
  bool skip_nan = false;
  double ddof = 0;

  bool keepdims = false;  // of a reduction
  bool flat_out = false;  // of a scan with no axis
  bool in_place = false;  // of a scan; `out_layout` is then ignored
  Layout in_layout = {};
  Layout out_layout = {};
  Margins margins = Margins::guarded;

  Flavour flavour = Flavour::ordinary;
  std::uint64_t seed = 1;

  [[nodiscard]] DType out_type() const { return out.value_or(result_dtype(op, in)); }
  [[nodiscard]] Dims out_shape() const;
  [[nodiscard]] bool runs_along(int axis) const;
  [[nodiscard]] std::int64_t line_length() const;
  // False for a scan of an operator that has none, and for a refused pair of types, which loops over choices
  // must skip.
  [[nodiscard]] bool is_offered() const {
    return accepts(op, in, out_type()) && (form == reduction || scans(op));
  }
};

// One line that is enough to repeat the call.
std::string describe(const Case& call);
std::string describe(const Layout& layout, const Dims& shape);
std::string describe(const Scalar& number);

}  // namespace treefold::test
