// An array as the bindings see it: a view, and whatever keeps its memory alive.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <optional>
#include <string_view>

#include "treefold/buffer.hpp"

namespace treefold::python {

namespace nb = nanobind;

class Array {
 public:
  // `source` is a DLPack capsule, or has the buffer protocol. Either way its items are taken to be of `type`,
  // since a buffer has no name for bfloat16.
  Array(nb::handle source, DType type);
  // Uninitialised.
  Array(const Executor& executor, DType type, const Dims& shape);
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array();

  [[nodiscard]] AnyConstView view() const { return view_; }
  // Throws if it is read-only.
  [[nodiscard]] const AnyView& output() const;
  // Throws unless it has allocated its own memory.
  [[nodiscard]] AnyBuffer& buffer();

 private:
  void borrow_tensor(nb::handle capsule);
  void borrow_buffer();

  AnyView view_;
  bool read_only_ = false;
  // One of these three holds the memory.
  nb::ndarray<nb::ro> tensor_;
  Py_buffer borrowed_ = {};
  std::optional<AnyBuffer> owned_;
};

DType dtype_named(std::string_view text);
Dims dims_of(const nb::tuple& numbers);
nb::tuple tuple_of(const Dims& dims);

void bind_array(nb::module_& module);
void bind_calls(nb::module_& module);
void bind_accumulator(nb::module_& module);
void bind_ranks(nb::module_& module);

}  // namespace treefold::python
