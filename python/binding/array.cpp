#include "array.hpp"

#include <nanobind/stl/string_view.h>

#include <vector>

#include "gil.hpp"
#include "treefold/core/message.hpp"

namespace treefold::python {
namespace {

using detail::fail;

void check_item_size(std::size_t bytes, DType type) {
  if (bytes != size_of(type))
    fail(ErrorKind::type, "an array with items of ", bytes, " bytes cannot be ", type);
}

nb::dlpack::dtype dlpack_type(DType type) {
  using enum nb::dlpack::dtype_code;
  const auto code = [&] {
    switch (detail::category(type)) {
      case detail::Category::boolean: return Bool;
      case detail::Category::integer: return detail::is_signed_integer(type) ? Int : UInt;
      case detail::Category::real: return type == DType::bfloat16 ? Bfloat : Float;
      default: return Complex;
    }
  }();
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * size_of(type)), 1};
}

// For another library to take through DLPack. `gpu` is -1 for the host.
nb::ndarray<nb::array_api> exported(nb::handle self, int gpu) {
  AnyBuffer& buffer = nb::cast<Array&>(self).buffer();
  const std::vector<std::size_t> shape(buffer.shape().begin(), buffer.shape().end());
  const int device = gpu < 0 ? nb::device::cpu::value : nb::device::cuda::value;
  return {buffer.data(), shape.size(),    shape.data(), self, nullptr, dlpack_type(buffer.dtype()),
          device,        std::max(gpu, 0)};
}

// The host's side of a copy.
void check_fits(const AnyConstView& host, const AnyBuffer& buffer) {
  const Dims dense = row_major_strides(host.shape);
  bool fits = host.dtype == buffer.dtype() && host.shape == buffer.shape();
  for (int axis = 0; axis < dense.size(); ++axis)
    fits &= host.shape[axis] == 1 || host.strides[axis] == dense[axis] || buffer.size_bytes() == 0;
  if (!fits)
    fail(ErrorKind::shape, "a copy needs a dense ", buffer.dtype(), " array of shape ", buffer.shape());
}

void copy_from_host(Array& self, const Array& host) {
  check_fits(host.view(), self.buffer());
  self.buffer().copy_from_host(host.view().handle, self.buffer().size_bytes());
}

void copy_to_host(Array& self, const Array& host) {
  check_fits(host.view(), self.buffer());
  self.buffer().copy_to_host(host.output().handle, self.buffer().size_bytes());
}

}  // namespace

Array::Array(nb::handle source, DType type) {
  view_.dtype = type;
  if (PyCapsule_CheckExact(source.ptr()) != 0) {
    borrow_tensor(source);
    return;
  }
  if (PyObject_GetBuffer(source.ptr(), &borrowed_, PyBUF_STRIDED_RO) != 0) throw nb::python_error();
  try {
    borrow_buffer();
  } catch (...) {
    PyBuffer_Release(&borrowed_);
    throw;
  }
}

Array::Array(const Executor& executor, DType type, const Dims& shape)
    : owned_(std::in_place, executor, type, shape) {
  view_ = buffer().view();
}

Array::~Array() { PyBuffer_Release(&borrowed_); }

void Array::borrow_tensor(nb::handle capsule) {
  if (!nb::try_cast(capsule, tensor_, false)) fail(ErrorKind::type, "the capsule holds no DLPack tensor");
  check_item_size(tensor_.itemsize(), view_.dtype);
  view_.handle = const_cast<void*>(tensor_.data());
  const auto item_bytes = static_cast<std::int64_t>(tensor_.itemsize());
  for (std::size_t axis = 0; axis < tensor_.ndim(); ++axis) {
    view_.shape.push_back(static_cast<std::int64_t>(tensor_.shape(axis)));
    // Going through bytes mends a negative stride that its maker divided as an unsigned number.
    view_.strides.push_back(
        static_cast<std::int64_t>(static_cast<std::uint64_t>(tensor_.stride(axis)) * item_bytes) /
        item_bytes);
  }
}

void Array::borrow_buffer() {
  check_item_size(borrowed_.itemsize, view_.dtype);
  view_.space = Space::host;
  view_.handle = borrowed_.buf;
  read_only_ = borrowed_.readonly != 0;
  for (int axis = 0; axis < borrowed_.ndim; ++axis) {
    if (borrowed_.len > 0 && borrowed_.shape[axis] > 1 && borrowed_.strides[axis] % borrowed_.itemsize != 0)
      fail(ErrorKind::value, "a stride of ", borrowed_.strides[axis], " bytes is no whole number of ",
           view_.dtype, " items");
    view_.shape.push_back(borrowed_.shape[axis]);
    view_.strides.push_back(borrowed_.strides[axis] / borrowed_.itemsize);
  }
}

const AnyView& Array::output() const {
  if (read_only_) fail(ErrorKind::value, "out is read-only");
  return view_;
}

AnyBuffer& Array::buffer() {
  if (!owned_) fail(ErrorKind::value, "the array does not own its memory");
  return *owned_;
}

DType dtype_named(std::string_view text) {
  const auto type = parse_dtype(text);
  if (!type)
    fail(ErrorKind::type, "treefold takes no ", text,
         ": only bool, integers, floats of 16 to 64 bits, and complex64 or complex128");
  return *type;
}

Dims dims_of(const nb::tuple& numbers) {
  Dims dims;
  for (const nb::handle number : numbers) {
    const Py_ssize_t value = PyNumber_AsSsize_t(number.ptr(), PyExc_OverflowError);
    if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
    dims.push_back(value);
  }
  return dims;
}

nb::tuple tuple_of(const Dims& dims) {
  nb::list numbers;
  for (const std::int64_t number : dims) numbers.append(number);
  return nb::tuple(numbers);
}

void bind_array(nb::module_& module) {
  const nb::call_guard<WithoutGil> without_gil;
  nb::class_<Array>(module, "Array")
      .def("__init__", [](Array* self, nb::handle source,
                          std::string_view type) { new (self) Array(source, dtype_named(type)); })
      .def("__init__",
           [](Array* self, const Executor& executor, std::string_view type, const nb::tuple& shape) {
             new (self) Array(executor, dtype_named(type), dims_of(shape));
           })
      .def_prop_ro("shape", [](const Array& self) { return tuple_of(self.view().shape); })
      .def_prop_ro("dtype", [](const Array& self) { return name(self.view().dtype); })
      .def("copy_from_host", &copy_from_host, without_gil)
      .def("copy_to_host", &copy_to_host, without_gil)
      .def("exported", &exported);
}

}  // namespace treefold::python
