#include "commands/matvec.hpp"

#include "formats/files.hpp"
#include "promotion.hpp"

namespace treefold::cli {
namespace {

// A matrix or a vector, with what messages call it.
struct Operand {
  std::string name;
  Matrix contents;
  bool is_table = false;

  [[nodiscard]] const SparseMatrix* sparse() const { return std::get_if<SparseMatrix>(&contents); }
  [[nodiscard]] const AnyBuffer& values() const {
    return sparse() != nullptr ? sparse()->values : std::get<Array>(contents).storage;
  }
  [[nodiscard]] const Dims& shape() const { return sparse() != nullptr ? sparse()->shape : values().shape(); }
  [[nodiscard]] DType dtype() const { return values().dtype(); }
};

Operand load_operand(const std::string& path, const Product& product, const TableOptions& options) {
  const Source source = {
      path,
      product.bfloat16 ? TwoByteItems::bfloat16_if_any : TwoByteItems::as_named,
      options,
      {.type = product.dtype, .nan = NanHandling::cannot_be_skipped, .always_two_axes = true}};
  MatrixFile file = load_matrix_file(source);
  return {source.name(), std::move(file.contents), file.is_table};
}

Operand ones(const Operand& matrix, std::int64_t length, std::optional<DType> asked) {
  // By default of the sum's type, so that the rows of a matrix of bytes add up as `reduce` would have them.
  const DType type = asked ? matrix.dtype() : result_dtype(sum, matrix.dtype());
  AnyBuffer vector = allocate_on_host(type, {length});
  // The product of nothing is 1 in every type.
  reduce(on_cpu(), allocate_on_host(type, {length, 0}).view(), vector, prod, {.axes = {1}});
  return {matrix.name, Array{std::move(vector)}};
}

// A sparse vector's repeated entries are added up, in their order.
AnyBuffer elements_of(Operand vector) {
  const SparseMatrix* sparse = vector.sparse();
  if (sparse == nullptr) return std::move(std::get<Array>(vector.contents).storage);
  AnyBuffer dense = allocate_on_host(vector.dtype(), {element_count(sparse->shape)});
  if (sparse->shape[1] == 1) {
    segment_reduce(on_cpu(), sparse->values, sparse->offsets, dense, sum);
  } else {
    scatter_reduce(on_cpu(), sparse->values, sparse->columns, dense, sum);
  }
  return dense;
}

void check_length(const Operand& matrix, const Operand& vector, bool transpose) {
  const Dims& shape = vector.shape();
  if (shape.size() != 1 && (shape.size() != 2 || (shape[0] != 1 && shape[1] != 1)))
    fail("{}: the shape is {}, but a vector's is (n,), (n, 1) or (1, n)", vector.name, to_string(shape));
  const std::int64_t length = element_count(shape);
  const int summed = transpose ? 0 : 1;
  if (length == matrix.shape()[summed]) return;
  const std::string_view advice =
      transpose ? "; it would fit without --transpose" : "; it would fit with --transpose";
  fail("{}: the vector has {} elements, but the matrix in {} has {} {}{}", vector.name, length, matrix.name,
       matrix.shape()[summed], transpose ? "rows" : "columns",
       length == matrix.shape()[1 - summed] ? advice : "");
}

DType result_type(const Operand& matrix, const Operand& vector, const Product& product) {
  if (product.bfloat16 && matrix.dtype() != DType::bfloat16 && vector.dtype() != DType::bfloat16)
    fail("--bf16 takes raw 2-byte items, uint16 or int16, but {} holds {}", matrix.name,
         name(matrix.dtype()));
  if (!product.dtype) {
    const DType type = promoted(matrix.dtype(), vector.dtype());
    return type == DType::boolean ? result_dtype(Op::sum, type) : type;
  }
  if (product.dtype == DType::boolean) fail("--dtype: the result must be a number, not bool");
  for (const Operand* operand : {&matrix, &vector}) {
    if (detail::widens(operand->dtype(), *product.dtype)) continue;
    fail("{}: it holds {}, which cannot give {}; --dtype must be that type or a wider one", operand->name,
         name(operand->dtype()), name(*product.dtype));
  }
  return *product.dtype;
}

// From host memory to host memory, by way of the executor's device.
template <class DenseOrSparse>
void run(const Executor& executor, const DenseOrSparse& matrix, const AnyBuffer& x, AnyBuffer& y,
         const MatvecOptions& options) {
  const auto flat = [](const AnyBuffer& vector) {
    return view(vector.data(), vector.dtype(), {element_count(vector.shape())});
  };
  if (executor.space() == Space::host) return matvec(executor, matrix.view(), flat(x), y, options);
  const DenseOrSparse matrix_there = copy_to_device(executor, matrix);
  const AnyBuffer x_there = copy_to_device(executor, x);
  AnyBuffer y_there(executor, y.dtype(), y.shape());
  matvec(executor, matrix_there.view(), flat(x_there), y_there, options);
  executor.wait();
  y_there.copy_to_host(y.data(), y.size_bytes());
}

}  // namespace

Status multiply(const Product& product, const Placement& placement, const Target& output) {
  if (product.matrix == "-" && product.vector == "-")
    fail("only one of MATRIX and VECTOR can be standard input");
  const Destination destination(output);
  const Executor executor = executor_for(placement);

  const Operand matrix = load_operand(product.matrix, product, product.table);
  const Dims& shape = matrix.shape();
  if (shape.size() != 2)
    fail("{}: the shape is {}, but a matrix has two axes", matrix.name, to_string(shape));
  const int summed = product.transpose ? 0 : 1;
  Operand vector = product.vector ? load_operand(*product.vector, product,
                                                 matrix.is_table ? TableOptions{} : product.table)
                                  : ones(matrix, shape[summed], product.dtype);
  if (const auto option = product.table.first_given(); option && !matrix.is_table && !vector.is_table)
    fail("{} is for text tables, but no file given is one", *option);
  check_length(matrix, vector, product.transpose);

  AnyBuffer y = allocate_on_host(result_type(matrix, vector, product), {shape[1 - summed]});
  const AnyBuffer x = elements_of(std::move(vector));
  std::visit([&](const auto& contents) { run(executor, contents, x, y, {.transpose = product.transpose}); },
             matrix.contents);
  destination.save(y);
  return Status::done;
}

}  // namespace treefold::cli
