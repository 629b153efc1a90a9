#include "treefold/executor.hpp"

#include <charconv>

#include "backend.hpp"
#include "devices.hpp"
#include "treefold/core/message.hpp"

namespace treefold {
namespace {

std::optional<int> index_after(std::string_view prefix, std::string_view name) {
  if (!name.starts_with(prefix)) return std::nullopt;
  int index = 0;
  const char* end = name.data() + name.size();
  const auto parsed = std::from_chars(name.data() + prefix.size(), end, index);
  return parsed.ec == std::errc{} && parsed.ptr == end ? std::optional(index) : std::nullopt;
}

}  // namespace

std::string Executor::name() const { return backend_->name(); }
Space Executor::space() const { return backend_->space(); }
void Executor::wait() const { backend_->wait(); }

std::vector<Device> devices() {
  std::vector<Device> found = {detail::cpu_device()};
  for (const auto& more : {detail::cuda_devices(), detail::opencl_devices()})
    found.insert(found.end(), more.begin(), more.end());
  return found;
}

Executor on_device(std::string_view name, const CpuOptions& cpu_options,
                   const OpenClOptions& opencl_options) {
  if (name == "cpu") return on_cpu(cpu_options);
  if (name == "cuda") return on_cuda();
  if (name == "opencl") return on_opencl(opencl_options);
  if (name == "auto") {
    for (const Device& gpu : detail::cuda_devices()) {
      if (gpu.available) return on_device(gpu.name);
    }
    return on_cpu(cpu_options);
  }
  if (const auto index = index_after("cuda:", name)) return on_cuda(nullptr, {.device = index});
  if (const auto index = index_after("opencl:", name)) {
    OpenClOptions options = opencl_options;
    options.device = index;
    return on_opencl(options);
  }
  detail::fail(ErrorKind::device, "unknown device '", name,
               "'; use auto, cpu, cuda, cuda:N, opencl or opencl:N");
}

}  // namespace treefold
