#include "gpu.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "kernel_text.hpp"

namespace treefold::check::test {
namespace {

using Handle = void*;
using DevicePointer = std::uint64_t;

constexpr int first_device = 0;
constexpr int compute_capability_major = 75;  // as CUdevice_attribute numbers it
constexpr unsigned block_threads = 256;
constexpr std::size_t forms_in_module = 128;

Handle driver() {
  static Handle library = dlopen("libcuda.so.1", RTLD_NOW);
  return library;
}

// The arguments must have the types that cuda.h declares.
template <class... Arguments>
int try_call(const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver(), name));
  return function == nullptr ? -1 : function(arguments...);
}

template <class... Arguments>
void call(const char* name, Arguments... arguments) {
  if (const int status = try_call(name, arguments...); status != 0) {
    throw std::runtime_error(std::string(name) + " failed with status " + std::to_string(status));
  }
}

Columns run_kernel(Handle kernel, const Form& form) {
  const Columns& inputs = samples_for(form);
  const std::size_t count = inputs[0].size();
  const std::size_t column_bytes = count * sizeof(std::uint64_t);
  const std::size_t bytes = (inputs.size() + form.outputs.size()) * column_bytes;
  DevicePointer memory = 0;
  call("cuMemAlloc_v2", &memory, bytes);
  call("cuMemsetD8_v2", memory, std::uint8_t{0}, bytes);
  DevicePointer next = memory;
  for (const Column& input : inputs) {
    call("cuMemcpyHtoD_v2", next, input.data(), column_bytes);
    next += column_bytes;
  }
  std::array<void*, 1> parameters{&memory};
  call("cuLaunchKernel", kernel, static_cast<unsigned>(count / block_threads), 1U, 1U, block_threads, 1U, 1U,
       0U, Handle{}, parameters.data(), Handle{});
  Columns outputs(form.outputs.size(), Column(count));
  for (Column& output : outputs) {
    call("cuMemcpyDtoH_v2", output.data(), next, column_bytes);
    next += column_bytes;
  }
  call("cuMemFree_v2", memory);
  return outputs;
}

}  // namespace

std::optional<std::string> usable_gpu() {
  if (driver() == nullptr || try_call("cuInit", 0U) != 0) return {};
  int major = 0;
  if (try_call("cuDeviceGetAttribute", &major, compute_capability_major, first_device) != 0 || major < 9)
    return {};
  std::array<char, 256> name{};
  call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), first_device);
  return name.data();
}

void run_on_gpu(std::span<const Form> forms,
                const std::function<void(const Form&, const Columns&)>& receive) {
  call("cuInit", 0U);
  Handle context = nullptr;
  call("cuDevicePrimaryCtxRetain", &context, first_device);
  call("cuCtxSetCurrent", context);
  while (!forms.empty()) {
    const std::span<const Form> batch = forms.first(std::min(forms.size(), forms_in_module));
    forms = forms.subspan(batch.size());
    Handle module = nullptr;
    call("cuModuleLoadData", &module, module_text(batch).c_str());
    for (std::size_t number = 0; number < batch.size(); ++number) {
      Handle kernel = nullptr;
      call("cuModuleGetFunction", &kernel, module, ("form_" + std::to_string(number)).c_str());
      receive(batch[number], run_kernel(kernel, batch[number]));
    }
    call("cuModuleUnload", module);
  }
  call("cuDevicePrimaryCtxRelease_v2", first_device);
}

}  // namespace treefold::check::test
