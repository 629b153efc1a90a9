#include "support/product_case.hpp"

#include <sstream>
#include <utility>

#include "support/data.hpp"
#include "support/ragged_case.hpp"
#include "support/random.hpp"
#include "support/reference.hpp"

namespace treefold::test {
namespace {

Array make_columns(const ProductCase& call, Random& random) {
  std::vector<std::int64_t> columns(call.spare, -1);
  const auto last = call.columns - 1;
  for (std::int64_t i = call.rows.total(); i > 0; --i)
    columns.push_back(random.chance(0.2) ? random.pick(std::array{last / 3, last, last})
                                         : random.between(0, last));
  columns.insert(columns.end(), call.spare, call.columns);
  return integers(call.column_type, columns);
}

// For each element of y, the places of its entries and of the elements of x that they multiply.
std::pair<Members, Members> terms_of(const ProductCase& call, const ProductInput& input) {
  Members entries(input.y.size());
  Members factors(input.y.size());
  const auto add = [&](std::int64_t entry, std::int64_t row, std::int64_t column) {
    if (call.transpose) std::swap(row, column);
    entries[row].push_back(entry);
    factors[row].push_back(column);
  };
  const std::vector<std::int64_t> offsets = to_integers(input.offsets);
  const std::vector<std::int64_t> columns = to_integers(input.columns);
  for (std::int64_t row = 0; row < input.shape[0]; ++row) {
    if (call.matrix == Matrix::dense) {
      for (std::int64_t column = 0; column < input.shape[1]; ++column)
        add(row * input.shape[1] + column, row, column);
    } else {
      for (std::int64_t entry = offsets[row]; entry < offsets[row + 1]; ++entry)
        add(entry, row, columns[entry]);
    }
  }
  return {std::move(entries), std::move(factors)};
}

}  // namespace

std::string describe(const ProductCase& call) {
  constexpr std::array forms = {"dense", "CSR", "planned CSR", "CSR planned both ways"};
  std::ostringstream text;
  text << (call.transpose ? "transposed " : "") << forms.at(static_cast<std::size_t>(call.matrix)) << ' '
       << name(call.type) << " times " << name(call.x_type.value_or(call.type)) << " -> "
       << name(call.y_type.value_or(call.type));
  if (call.matrix == Matrix::dense) {
    text << ", shape " << to_string(call.shape) << ' ' << describe(call.layout, call.shape);
  } else {
    text << ", rows " << call.rows.name << ", " << call.columns << " columns, spare " << call.spare
         << "; values " << describe(call.layout, {1}) << "; " << name(call.offset_type) << " offsets and "
         << name(call.column_type) << " columns " << describe(call.index_layout, {1});
  }
  text << "; x " << describe(call.x_layout, {1}) << "; y " << describe(call.y_layout, {1}) << "; alpha "
       << describe(call.alpha) << ", beta " << describe(call.beta) << "; flavour "
       << static_cast<int>(call.flavour) << " seed " << call.seed;
  return text.str();
}

ProductInput make_product_input(const ProductCase& call) {
  Random random(call.seed);
  const bool dense = call.matrix == Matrix::dense;
  const Dims shape = dense ? call.shape : Dims{call.rows.count(), call.columns};
  const auto terms = [&](DType type, const Dims& extents, const Dims& axes, Flavour flavour) {
    return make_input(
        {.in = type, .shape = extents, .axes = axes, .flavour = flavour, .seed = random.bits()});
  };
  const int summed = call.transpose ? 0 : 1;
  // A special value in x would reach every result.
  ProductInput input = {shape,
                        dense ? terms(call.type, shape, {summed}, call.flavour)
                              : terms(call.type, {call.rows.total() + 2 * call.spare}, {0}, call.flavour),
                        terms(call.x_type.value_or(call.type), {shape[summed]}, {0}, Flavour::ordinary),
                        terms(call.y_type.value_or(call.type), {shape[1 - summed]}, {0}, call.flavour)};
  if (!dense) {
    input.offsets = integers(call.offset_type, call.rows.offsets(call.spare));
    input.columns = make_columns(call, random);
  }
  return input;
}

Array product_reference(const ProductCase& call, const ProductInput& input) {
  const auto [entries, factors] = terms_of(call, input);
  const Array flat = input.entries.reshaped({input.entries.size()});
  Array sums(accumulator_of(input.y.type), input.y.shape);
  for (std::int64_t i = 0; i < std::ssize(entries); ++i) {
    sums.set_rows({i}, dot_reference({.out = sums.type, .shape = {entries[i].size()}}, flat.rows(entries[i]),
                                     input.x.rows(factors[i])));
  }
  return axpby_reference(call.alpha, sums, call.beta, input.y);
}

}  // namespace treefold::test
