#include "treefold/executor.hpp"

#include <charconv>

#include "backend.hpp"
#include "devices.hpp"
#include "treefold/core/message.hpp"

namespace treefold {

std::string Executor::name() const { return backend_->name(); }
Space Executor::space() const { return backend_->space(); }
void Executor::wait() const { backend_->wait(); }

std::vector<Device> devices() {
  std::vector<Device> found = detail::cuda_devices();
  found.insert(found.begin(), detail::cpu_device());
  return found;
}

Executor on_device(std::string_view name, const CpuOptions& cpu_options) {
  if (name == "cpu") return on_cpu(cpu_options);
  if (name == "cuda") return on_cuda();
  if (name == "auto") {
    for (const Device& gpu : detail::cuda_devices()) {
      if (gpu.available) return on_device(gpu.name);
    }
    return on_cpu(cpu_options);
  }
  if (constexpr std::string_view prefix = "cuda:"; name.starts_with(prefix)) {
    int index = 0;
    const char* end = name.data() + name.size();
    const auto parsed = std::from_chars(name.data() + prefix.size(), end, index);
    if (parsed.ec == std::errc{} && parsed.ptr == end) return on_cuda(nullptr, {.device = index});
  }
  detail::fail(ErrorKind::device, "unknown device '", name, "'; use auto, cpu, cuda or cuda:N");
}

}  // namespace treefold
