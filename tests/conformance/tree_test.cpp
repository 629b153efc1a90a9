// The exact tree, shown by a hash as the operator, for whole lines and for lines scanned in pieces.
#include <algorithm>
#include <bit>

#include "backend.hpp"
#include "conformance/hash_launch.hpp"
#include "conformance/variants.hpp"
#include "support/backends.hpp"
#include "support/data.hpp"
#include "support/hash_cases.hpp"
#include "support/order.hpp"
#include "support/placed_array.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"

namespace treefold::test {
namespace {

using detail::Lines;
using detail::ScanKind;

struct Piece {
  std::int64_t offset;
  std::int64_t length;
};

// Cuts a line at random points, and then wherever a piece would outgrow the alignment of its offset.
std::vector<Piece> aligned_pieces(std::int64_t length, std::uint64_t seed) {
  Random random(seed);
  std::array<std::int64_t, 3> ends = {random.between(1, length), random.between(1, length), length};
  std::ranges::sort(ends);
  std::vector<Piece> pieces;
  std::int64_t offset = 0;
  for (const std::int64_t end : ends) {
    for (; offset < end; offset += pieces.back().length)
      pieces.push_back({offset, offset == 0 ? end : std::min(end - offset, offset & -offset)});
  }
  return pieces;
}

// The totals of the blocks before `offset`, smallest first, for each line of a matrix in turn.
template <class T>
std::vector<T> totals_before(std::int64_t offset, const Array& matrix, int axis, const auto& combine) {
  const Dims strides = row_major_strides(matrix.shape);
  std::vector<T> totals;
  std::vector<T> line(offset);
  for (std::int64_t number = 0; number < matrix.shape[1 - axis]; ++number) {
    const std::int64_t start = number * strides[1 - axis];
    const std::int64_t step = strides[axis];
    for (std::int64_t i = 0; i < offset; ++i) line[i] = matrix.get<T>(start + i * step);
    for (std::int64_t end = offset; end > 0; end &= end - 1) {
      const std::int64_t block = end & -end;
      totals.push_back(tree_reduce(line.data() + end - block, block, combine));
    }
  }
  return totals;
}

class Tree : public BackendTest {
 protected:
  using Totals = std::function<AnyBuffer(std::int64_t offset)>;
  using ScanPiece = std::function<void(const AnyView& in, const AnyView& out, const Lines& lines,
                                       std::uint64_t offset, const void* totals)>;

  void SetUp() override {
    BackendTest::SetUp();
    if (!IsSkipped() && !HasFatalFailure())
      saw_stranger_ = std::make_unique<Buffer<std::uint32_t>>(executor(), Dims{1});
  }

  void check_hash(Case call) {
    call.in = uint64;
    const Array input = sealed_input(call);
    check_hash(call, input, [&](const AnyView& in, const AnyView& out) {
      hash_lines(call, in, out, lines_of(call, in, out), 0, nullptr);
    });
  }

  void check_hash(const Case& call, const Array& input, const Launch& launch) {
    const std::uint32_t no = 0;
    saw_stranger_->copy_from_host(&no, sizeof(no));
    expect_same_bits("hash as " + describe(call), test::run(executor(), call, input, launch),
                     hash_reference(call, input));
    if (saw_stranger_->to_vector()[0] != 0)
      report_failure("hash as " + describe(call), "the operator got an argument not made from the input");
  }

  void hash_lines(const Case& call, const AnyView& in, const AnyView& out, const Lines& lines,
                  std::uint64_t offset, const void* totals) {
    std::uint64_t start = Hash::of_nothing;
    if (call.initial) std::memcpy(&start, call.initial->data(), sizeof(start));
    const detail::WithNeutral<Hash> op = {{saw_stranger_->data()}};
    const HashTask task = {op,
                           {first_element<std::uint64_t>(in)},
                           {first_element<std::uint64_t>(out)},
                           {.start = op.enter(start, -1),
                            .has_initial = call.initial.has_value(),
                            .offset = offset,
                            .totals = static_cast<const std::uint64_t*>(totals)}};
    launch_hash(executor(), task, lines, kind_of(call.form));
  }

  // Scans a matrix along `axis`, the last piece first, since no piece may depend on another's output.
  [[nodiscard]] Launch in_pieces(int axis, std::uint64_t seed, const Totals& totals_at,
                                 const ScanPiece& scan_piece) const {
    return [=, this](const AnyView& in, const AnyView& out) {
      std::vector<Piece> pieces = aligned_pieces(in.shape[axis], seed);
      std::ranges::reverse(pieces);
      for (const auto [offset, length] : pieces) {
        const detail::Offsets step = {in.strides[axis], out.strides[axis], 0, 0};
        const int totals_per_line = std::popcount(static_cast<std::uint64_t>(offset));
        detail::Axes across;
        detail::Axes along;
        across.push_back(
            {in.shape[1 - axis], {in.strides[1 - axis], out.strides[1 - axis], totals_per_line, 0}});
        along.push_back({length, step});
        const AnyBuffer totals = totals_at(offset);
        scan_piece(in, out, plan_lines(across, along, step * offset, detail::LineOrder::fixed), offset,
                   totals.data());
        executor().wait();
      }
    };
  }

 private:
  std::unique_ptr<Buffer<std::uint32_t>> saw_stranger_;
};
TREEFOLD_ON_EVERY_BACKEND(Tree);

TEST_P(Tree, EveryShortLength) {
  for (int length = 0; length <= 140; ++length) {
    check_hash({.shape = {length}});
    if (length > 0) check_hash({.form = length % 2 == 0 ? inclusive : exclusive, .shape = {length}});
  }
}

TEST_P(Tree, LinesAroundTileSizes) {
  for (int power = 256; power <= 1 << 16; power *= 2) {
    for (const int length : {power - 1, power, power + 1}) {
      for (const Form form : every_form) check_hash({.form = form, .shape = {length}});
    }
  }
}

TEST_P(Tree, ALineOfMoreThan1024SmallTiles) {
  for (const Form form : {reduction, exclusive})
    check_hash({.form = form, .shape = {(1 << 21) + (1 << 18) + 4099}});
}

TEST_P(Tree, RowsAndColumns) {
  for (const Dims& shape :
       {Dims{20'001, 3}, Dims{3, 20'001}, Dims{2100, 33}, Dims{515, 64}, Dims{37, 1027}, Dims{300, 200}}) {
    for (const int axis : {0, 1}) {
      for (const Case& call : variants({.shape = shape, .axes = Dims{axis}})) check_hash(call);
    }
  }
}

TEST_P(Tree, SeveralAxesAndAnyStrides) {
  Random random(1);
  for (int repeat = 0; repeat < 10; ++repeat) {
    for (Case call :
         {Case{.axes = Dims{0, 2}}, Case{.form = inclusive}, Case{.form = exclusive, .axes = Dims{1}}}) {
      call.shape = {random.between(1, 40), random.between(1, 40), random.between(1, 70)};
      call.in_layout = random_layout(random, call.shape, Repeats::never);
      call.out_layout = random_layout(random, call.out_shape(), Repeats::never);
      check_hash(call);
    }
  }
}

TEST_P(Tree, TheInitialValueGoesOnTheLeftLastOfAll) {
  for (const Form form : every_form) {
    for (const int axis : {0, 1})
      check_hash(
          {.form = form, .shape = {20'001, 3}, .axes = Dims{axis}, .initial = Hash::seal(scramble(1))});
    check_hash({.form = form, .shape = {40'001}, .initial = Hash::seal(scramble(2))});
  }
}

// Matrices to scan in pieces, of both kinds and with and without an initial value.
std::vector<Case> piecewise_cases(DType type, const Scalar& initial) {
  std::vector<Case> calls;
  for (const auto& [shape, axis] :
       {std::pair(Dims{1, 100'003}, 1), std::pair(Dims{70, 100}, 1), std::pair(Dims{3, 5000}, 1),
        std::pair(Dims{12'001, 3}, 0), std::pair(Dims{700, 40}, 0)}) {
    for (const Form form : {inclusive, exclusive}) {
      calls.push_back({.form = form, .in = type, .shape = shape, .axes = Dims{axis}, .seed = calls.size()});
      if (calls.size() % 3 == 0) calls.back().initial = initial;
    }
  }
  return calls;
}

TEST_P(Tree, HashScannedInPieces) {
  for (const Case& call : piecewise_cases(uint64, Hash::seal(scramble(1)))) {
    const int axis = call.runs_along(0) ? 0 : 1;
    const Array input = sealed_input(call);
    const auto totals_at = [&](std::int64_t offset) -> AnyBuffer {
      return to_device(executor(), totals_before<std::uint64_t>(offset, input, axis, Hash::combine));
    };
    const auto scan_piece = [&](const auto&... piece) { hash_lines(call, piece...); };
    check_hash(call, input, in_pieces(axis, call.seed, totals_at, scan_piece));
  }
}

TEST_P(Tree, FloatsScannedInPieces) {
  for (const Case& call : piecewise_cases(float32, 0.3F)) {
    const int axis = call.runs_along(0) ? 0 : 1;
    const Array input = make_input(call);
    const auto totals_at = [&](std::int64_t offset) -> AnyBuffer {
      return to_device(executor(), totals_before<float>(offset, input, axis, std::plus{}));
    };
    const auto scan_piece = [&](const AnyView& in, const AnyView& out, const Lines& lines,
                                std::uint64_t offset, const void* totals) {
      const detail::Job job = {.family = detail::Family::sum,
                               .op = Op::sum,
                               .in = first_element<float>(in),
                               .in_type = float32,
                               .out = first_element<float>(out),
                               .out_type = float32,
                               .initial = call.initial,
                               .offset = offset,
                               .totals = totals};
      executor().backend().scan(job, lines, kind_of(call.form).value_or(ScanKind::inclusive));
    };
    expect_same_bits("in pieces, " + describe(call),
                     test::run(executor(), call, input, in_pieces(axis, call.seed, totals_at, scan_piece)),
                     reference(call, input));
  }
}

}  // namespace
}  // namespace treefold::test
