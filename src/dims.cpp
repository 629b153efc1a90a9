// Arithmetic on shapes.
#include "treefold/core/dims.hpp"

#include "treefold/core/message.hpp"
#include "treefold/core/view.hpp"

namespace treefold {

std::string to_string(const Dims& dims) {
  std::string text = "(";
  for (int axis = 0; axis < dims.size(); ++axis) text += detail::join(axis > 0 ? ", " : "", dims[axis]);
  return text + (dims.size() == 1 ? ",)" : ")");
}

std::int64_t element_count(const Dims& shape) {
  // Zeros are left out of the product, so that an empty array's strides and results cannot overflow either.
  std::int64_t product = 1;
  bool empty = false;
  for (const std::int64_t extent : shape) {
    if (extent < 0) detail::fail(ErrorKind::shape, "shape ", shape, " has a negative extent");
    empty |= extent == 0;
    if (extent > 0 && __builtin_mul_overflow(product, extent, &product)) {
      detail::fail(ErrorKind::shape, "shape ", shape, " is past the limit of 2^63 - 1 elements");
    }
  }
  return empty ? 0 : product;
}

Dims column_major_strides(const Dims& shape) {
  element_count(shape);
  Dims strides;
  std::int64_t stride = 1;
  for (const std::int64_t extent : shape) {
    strides.push_back(stride);
    stride *= std::max<std::int64_t>(extent, 1);
  }
  return strides;
}

Dims row_major_strides(const Dims& shape) {
  element_count(shape);
  Dims strides = shape;
  std::int64_t stride = 1;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    strides[axis] = stride;
    stride *= std::max<std::int64_t>(shape[axis], 1);
  }
  return strides;
}

void detail::check_shape_holds(const Dims& shape, std::int64_t elements) {
  if (element_count(shape) != elements) {
    fail(ErrorKind::shape, "shape ", shape, " has ", element_count(shape), " elements, but the range has ",
         elements);
  }
}

}  // namespace treefold
