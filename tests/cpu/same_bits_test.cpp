// Segments, keys and products have the tree's bits on every thread count and instruction set, at sizes where
// the usual tuning splits them.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "cpu/instruction_sets.hpp"
#include "support/order.hpp"
#include "support/random.hpp"
#include "treefold/treefold.hpp"

namespace treefold::test {
namespace {

template <class T>
class CpuSameBits : public testing::Test {
 protected:
  // Every length up to 300, many tiny segments, some beyond a batch, and a giant.
  CpuSameBits() {
    const auto add = [&](std::int64_t length) {
      offsets.push_back(offsets.back() + static_cast<std::int32_t>(length));
    };
    for (int length = 0; length <= 300; ++length) add(length);
    for (int k = 0; k < 20'000; ++k) add(random.between(0, 9));
    add(400'003);
    for (int k = 0; k < 20; ++k) add(random.between(500, 9000));
    values = numbers(offsets.back());
  }

  std::vector<T> numbers(std::int64_t count) {
    std::vector<T> drawn(count);
    for (T& number : drawn) {
      const auto exponent = static_cast<int>(random.between(-8, 8));
      number = static_cast<T>(std::ldexp(random.signed_unit(), exponent));
    }
    return drawn;
  }

  std::vector<std::int32_t> indices(std::int64_t count, std::int64_t limit, double heat) {
    std::vector<std::int32_t> drawn(count);
    for (auto& index : drawn)
      index = static_cast<std::int32_t>(random.chance(heat) ? limit / 2 : random.between(0, limit - 1));
    return drawn;
  }

  [[nodiscard]] std::int64_t segments() const { return std::ssize(offsets) - 1; }

  static T total(const T* line, std::int64_t length) {
    return length == 0 ? 0 : tree_reduce(line, length, std::plus{});
  }

  [[nodiscard]] std::vector<T> segment_sums(const std::vector<T>& terms) const {
    std::vector<T> sums(segments());
    for (std::int64_t s = 0; s < segments(); ++s)
      sums[s] = total(&terms[offsets[s]], offsets[s + 1] - offsets[s]);
    return sums;
  }

  static std::vector<T> totals(const std::vector<std::vector<T>>& lines) {
    std::vector<T> sums;
    sums.reserve(lines.size());
    for (const auto& line : lines) sums.push_back(total(line.data(), std::ssize(line)));
    return sums;
  }

  static void expect(const std::vector<T>& expected,
                     const std::function<void(const CpuExecutor&, std::vector<T>&)>& call) {
    for (const InstructionSet set : instruction_sets()) {
      for (const int threads : {1, 2, 3, 8}) {
        std::vector<T> results(expected.size(), -1);
        call(on_cpu({.threads = threads, .instruction_set = set}), results);
        EXPECT_TRUE(results == expected) << threads << " threads, instruction set " << static_cast<int>(set);
      }
    }
  }

  Random random{7};
  std::vector<std::int32_t> offsets = {0};
  std::vector<T> values;
};

using Floats = testing::Types<float, double>;
TYPED_TEST_SUITE(CpuSameBits, Floats, );

TYPED_TEST(CpuSameBits, SegmentSums) {
  this->expect(this->segment_sums(this->values), [&](const auto& cpu, auto& out) {
    segment_reduce(cpu, this->values, this->offsets, out, sum);
  });
}

TYPED_TEST(CpuSameBits, SegmentScansInPlaceAndByKey) {
  const auto& bounds = this->offsets;
  auto expected = this->values;
  std::vector<std::int64_t> keys;
  for (std::int64_t s = 0; s < this->segments(); ++s) {
    tree_scan(&expected[bounds[s]], bounds[s + 1] - bounds[s], std::plus{});
    keys.resize(bounds[s + 1], s);
  }
  this->expect(expected, [&](const auto& cpu, auto& out) {
    out = this->values;
    segment_scan(cpu, out, bounds, out, sum);
  });
  this->expect(expected, [&](const auto& cpu, auto& out) { scan_by_key(cpu, keys, this->values, out, sum); });
}

TYPED_TEST(CpuSameBits, VariancesAreThoseOfEachSegmentAlone) {
  const auto& bounds = this->offsets;
  std::vector<TypeParam> expected(this->segments(), -2);
  for (std::int64_t s = 0; s < this->segments(); ++s) {
    if (const std::int64_t length = bounds[s + 1] - bounds[s]; length > 0)
      expected[s] = reduce(on_cpu(), view(&this->values[bounds[s]], {length}), var);
  }
  this->expect(expected, [&](const auto& cpu, auto& out) {
    segment_reduce(cpu, this->values, bounds, out, var, {.fill = -2});
  });
}

TYPED_TEST(CpuSameBits, ScatteredRowsWithAHotKey) {
  for (const auto& [groups, features] :
       {std::pair<std::int64_t, std::int64_t>(100, 1), {50'000, 1}, {5000, 3}, {1000, 67}}) {
    const Dims shape = {std::ssize(this->values) / features, features};
    const Dims out_shape = {groups, features};
    const auto keys = this->indices(shape[0], groups, 0.6);
    std::vector<std::vector<TypeParam>> lines(groups * features);
    for (std::int64_t i = 0; i < shape[0] * features; ++i)
      lines[keys[i / features] * features + i % features].push_back(this->values[i]);
    this->expect(this->totals(lines), [&](const auto& cpu, auto& out) {
      scatter_reduce(cpu, view(this->values.data(), shape), keys, view(out.data(), out_shape), sum);
    });
  }
}

TYPED_TEST(CpuSameBits, SparseProductsAndTheirTransposes) {
  constexpr std::int64_t width = 300'000;
  const auto columns = this->indices(std::ssize(this->values), width, 0.3);
  const std::vector<std::int64_t> wide_columns(columns.begin(), columns.end());
  const auto x = this->numbers(width);
  const auto y = this->numbers(this->segments());
  auto products = this->values;
  std::vector<std::vector<TypeParam>> by_column(width);
  for (std::int64_t row = 0; row < this->segments(); ++row) {
    for (std::int64_t i = this->offsets[row]; i < this->offsets[row + 1]; ++i) {
      products[i] *= x[columns[i]];
      by_column[columns[i]].push_back(this->values[i] * y[row]);
    }
  }
  const Dims shape = {this->segments(), width};
  for (const CsrMatrix& matrix : {csr(this->offsets, columns, this->values, shape),
                                  csr(this->offsets, wide_columns, this->values, shape)}) {
    this->expect(this->segment_sums(products),
                 [&](const auto& cpu, auto& out) { matvec(cpu, matrix, x, out); });
    this->expect(this->totals(by_column),
                 [&](const auto& cpu, auto& out) { matvec(cpu, matrix, y, out, {.transpose = true}); });
  }
}

TYPED_TEST(CpuSameBits, TheFirstBadColumnIsReported) {
  constexpr std::int32_t width = 300'000;
  auto columns = this->indices(std::ssize(this->values), width, 0);
  const auto x = this->numbers(width);
  std::vector<TypeParam> y(this->segments());
  // Each is before the last: in a long row, the giant and a tiny row.
  for (const auto& [entry, column] :
       {std::pair(std::ssize(columns) - 1, width), {300'000, INT32_MAX}, {50'000, -1}}) {
    columns[entry] = column;
    for (const int threads : {1, 8}) {
      try {
        matvec(on_cpu({.threads = threads}),
               csr(this->offsets, columns, this->values, {this->segments(), width}), x, y);
        ADD_FAILURE() << "entry " << entry << " was let through";
      } catch (const Error& error) {
        const std::string message = error.what();
        EXPECT_TRUE(message.starts_with("matvec: columns[" + std::to_string(entry) + "]")) << message;
      }
    }
  }
}

TYPED_TEST(CpuSameBits, DenseProductsInBothLayouts) {
  std::vector<Dims> shapes = {{3, 150'001}, {9, 50'003},  {701, 733},
                              {37, 12'345}, {33'001, 64}, {64, 33'001}};
  for (std::int64_t length = 1; length <= 300; length += length < 70 ? 1 : 13) shapes.push_back({19, length});
  for (const Dims& shape : shapes) {
    const std::int64_t rows = shape[0];
    const std::int64_t length = shape[1];
    const auto x = this->numbers(length);
    const auto matrix = this->numbers(rows * length);
    std::vector<TypeParam> flipped(rows * length);
    std::vector<std::vector<TypeParam>> lines(rows);
    for (std::int64_t i = 0; i < rows * length; ++i) {
      lines[i / length].push_back(matrix[i] * x[i % length]);
      flipped[i % length * rows + i / length] = matrix[i];
    }
    SCOPED_TRACE(to_string(shape));
    this->expect(this->totals(lines),
                 [&](const auto& cpu, auto& out) { matvec(cpu, view(matrix.data(), shape), x, out); });
    this->expect(this->totals(lines), [&](const auto& cpu, auto& out) {
      matvec(cpu, view(flipped.data(), {length, rows}), x, out, {.transpose = true});
    });
  }
}

TYPED_TEST(CpuSameBits, Axpby) {
  const auto& x = this->values;
  const auto y = this->numbers(std::ssize(x));
  const auto alpha = static_cast<TypeParam>(0.3);
  auto expected = y;
  for (std::size_t i = 0; i < x.size(); ++i) expected[i] = alpha * x[i] + 7 * y[i];
  this->expect(expected, [&](const auto& cpu, auto& out) {
    out = y;
    axpby(cpu, alpha, x, 7, out);
  });
}

}  // namespace
}  // namespace treefold::test
