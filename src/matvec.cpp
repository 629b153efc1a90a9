// The entry points for matrix-vector products: a sum of products for each row, and then an axpby if it has
// anything to do.
#include "treefold/matvec.hpp"

#include "checks/factors.hpp"
#include "checks/overlap.hpp"
#include "checks/types.hpp"
#include "checks/views.hpp"
#include "csr.hpp"
#include "treefold/core/message.hpp"

namespace treefold::detail {
namespace {

constexpr const char* call = "matvec";

// What dense and sparse products share. Making one checks it.
class Multiplication {
 public:
  // `entries` are those of a matrix of `shape`, before any transpose.
  Multiplication(const Backend& backend, const AnyConstView& entries, const Dims& shape,
                 const AnyConstView& x, const AnyView& y, const MatvecOptions& options)
      : backend_(backend), y_(y), job_{Family::dot,      Op::sum, first_element(entries), entries.dtype,
                                       first_element(y), y.dtype, first_element(x),       x.dtype} {
    const Argument input = argument_of(call, "x", x);
    const Argument output = argument_of(call, "y", y);
    check_factor_type(call, "the matrix", entries.dtype, y.dtype);
    check_factor_type(call, "x", x.dtype, y.dtype);
    const int summed = options.transpose ? 0 : 1;
    constexpr std::string_view one_for_each[] = {"one for each row of the matrix",
                                                 "one for each column of the matrix"};
    check_vector(call, input, backend, shape[summed], one_for_each[summed]);
    check_vector(call, output, backend, shape[1 - summed], one_for_each[1 - summed]);
    check_apart("the matrix", entries);
    check_apart("x", x);
    update_ = checked_update(call, backend, options.alpha, options.beta, y);
  }

  void check_apart(std::string_view name, const AnyConstView& input) const {
    check_overlap(call, argument_of(call, name, input), argument_of(call, "y", y_), InPlace::refused);
  }

  // `add_up(job, step)` queues the sums, `step` apart in the job's output.
  template <class AddUp>
  void run(const AddUp& add_up) {
    if (only_copies(update_) || update_.length == 0) return add_up(job_, update_.y_step);
    update_.x_type = job_.out_type = working_dtype(Op::sum, job_.in_type, job_.out_type);
    update_.x_step = 1;
    backend_.with_temporary(update_.length * size_of(job_.out_type), [&](void* sums) {
      update_.x = job_.out = sums;
      add_up(job_, update_.x_step);
      backend_.axpby(update_);
    });
  }

 private:
  const Backend& backend_;
  const AnyView& y_;
  Job job_;
  Axpby update_ = {};
};

}  // namespace

void matvec(const Executor& executor, const AnyConstView& matrix, const AnyConstView& x, const AnyView& y,
            const MatvecOptions& options) {
  check_argument(call, argument_of(call, "the matrix", matrix), executor.backend());
  if (matrix.shape.size() != 2)
    fail(ErrorKind::shape, call, ": the matrix has shape ", matrix.shape, ", but needs two axes");
  Multiplication(executor.backend(), matrix, matrix.shape, x, y, options)
      .run([&](const Job& job, std::int64_t out_step) {
        const auto axis = [&](int index, std::int64_t step_out, std::int64_t step_in_x) {
          const std::int64_t step =
              element_count(matrix.shape) == 0 ? 0 : step_along(matrix.shape, matrix.strides, index);
          Axes one;
          one.push_back({matrix.shape[index], {step, step_out, 0, step_in_x}});
          return one;
        };
        const int summed = options.transpose ? 0 : 1;
        reduce(executor, job,
               plan_lines(axis(1 - summed, out_step, 0), axis(summed, 0, step_along(x.shape, x.strides, 0)),
                          {}, line_order(job)));
      });
}

void matvec(const Executor& executor, const CsrMatrix& matrix, const KeptCsr* kept, const AnyConstView& x,
            const AnyView& y, const MatvecOptions& options) {
  const Backend& backend = executor.backend();
  if (kept != nullptr && kept->device != executor.name())
    fail(ErrorKind::device, call, ": the plan is on ", kept->device, ", but the executor is ",
         executor.name());
  const Segments rows = kept != nullptr ? kept->rows : rows_of(call, backend, matrix);
  Multiplication product(backend, matrix.values, matrix.shape, x, y, options);
  product.check_apart("offsets", matrix.offsets);
  product.check_apart("columns", matrix.columns);

  const auto multiply = [&](Segments lines) {
    lines.call = call;
    lines.along.in2 = step_along(x.shape, x.strides, 0);
    product.run([&](const Job& job, std::int64_t out_step) {
      lines.next.out = out_step;
      backend.reduce_segments(job, lines);
    });
  };
  if (!options.transpose) return multiply(rows);
  if (kept != nullptr && kept->columns) return multiply(*kept->columns);
  with_columns(backend, rows, multiply);
}

}  // namespace treefold::detail
