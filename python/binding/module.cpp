// The module `treefold._core`: executors, and the exceptions that NumPy would raise. _core.pyi describes it.
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <cstdint>

#include "array.hpp"
#include "gil.hpp"
#include "treefold/options.hpp"

namespace treefold::python {
namespace {

nb::object exception_for(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::axis: return nb::module_::import_("numpy.exceptions").attr("AxisError");
    case ErrorKind::type: return nb::borrow(PyExc_TypeError);
    case ErrorKind::device: return nb::borrow(PyExc_RuntimeError);
    case ErrorKind::memory: return nb::borrow(PyExc_MemoryError);
    default: return nb::borrow(PyExc_ValueError);
  }
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const detail::AxisOutOfRange& error) {
    const nb::object type = exception_for(error.kind());
    // Given the numbers, NumPy words the message itself.
    PyErr_SetObject(type.ptr(), type(error.axis, error.rank).ptr());
  } catch (const Error& error) {
    PyErr_SetString(exception_for(error.kind()).ptr(), error.what());
  }
}

nb::list listed_devices() {
  nb::list listed;
  for (const Device& device : devices())
    listed.append(nb::make_tuple(device.name, device.available, device.description));
  return listed;
}

void bind_executors(nb::module_& module) {
  nb::class_<Executor>(module, "Executor")
      .def_prop_ro("name", &Executor::name)
      .def("wait", &Executor::wait, nb::call_guard<WithoutGil>());
  module.def("on_cpu", [](int threads) -> Executor { return on_cpu({.threads = threads}); });
  module.def("on_cuda", [](int gpu, std::uintptr_t stream) -> Executor {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return on_cuda(reinterpret_cast<CUstream_st*>(stream), {.device = gpu});
  });
  module.def("on_device", [](std::string_view device, bool accept_different_bits) {
    return on_device(device, {}, {.accept_different_bits = accept_different_bits});
  });
  module.def("devices", &listed_devices);
}

}  // namespace
}  // namespace treefold::python

NB_MODULE(_core, module) {
  using namespace treefold::python;
  // Arrays that a framework still holds at exit are no leak of ours.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = TREEFOLD_VERSION;
  bind_executors(module);
  bind_array(module);
  bind_calls(module);
  bind_accumulator(module);
  bind_ranks(module);
}
