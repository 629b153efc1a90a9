#include "cuda/probe.hpp"

#include "cuda/scopes.hpp"
#include "devices.hpp"

namespace treefold::detail {
namespace gpu {
namespace {

constexpr int oldest_capability = 75;

std::string version_text(int version) { return join(version / 1000, ".", version % 1000 / 10); }

struct Census {
  int devices = 0;
  std::string why_none;
};

Census take_census() {
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status == cudaSuccess && devices > 0) return {devices, ""};
  const std::string said = describe(status);
  int driver = 0;
  tolerate(cudaDriverGetVersion(&driver));
  if (driver == 0) return {0, "no NVIDIA driver is installed (libcuda.so.1 was not found)"};
  if (status == cudaErrorInsufficientDriver) {
    return {0, join("the NVIDIA driver supports CUDA ", version_text(driver), ", and this build needs ",
                    version_text(CUDART_VERSION))};
  }
  return {0, said};
}

const Census& census() {
  static const Census taken = take_census();
  return taken;
}

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "query cuda:", device);
  return value;
}

int capability(int device) {
  return 10 * attribute(cudaDevAttrComputeCapabilityMajor, device) +
         attribute(cudaDevAttrComputeCapabilityMinor, device);
}

}  // namespace

void require_cuda() {
  if (census().devices == 0) fail(ErrorKind::device, "CUDA is not available: ", census().why_none);
}

void require_device(int device) {
  require_cuda();
  if (device < 0 || device >= census().devices) {
    fail(ErrorKind::device, "there is no device cuda:", device,
         "; the highest is cuda:", census().devices - 1);
  }
  if (const int found = capability(device); found < oldest_capability) {
    fail(ErrorKind::device, "cuda:", device, " is sm_", found, ", and treefold needs sm_", oldest_capability,
         " or newer");
  }
  if (attribute(cudaDevAttrMemoryPoolsSupported, device) == 0) {
    fail(ErrorKind::device, "cuda:", device,
         " has no stream-ordered memory pools, which treefold needs for scratch");
  }
}

}  // namespace gpu

std::vector<Device> cuda_devices() {
  if (gpu::census().devices == 0) return {{"cuda", false, gpu::census().why_none}};
  std::vector<Device> found;
  for (int device = 0; device < gpu::census().devices; ++device) {
    const std::string name = join("cuda:", device);
    try {
      gpu::require_device(device);
      cudaDeviceProp card{};
      gpu::check(cudaGetDeviceProperties(&card, device), "query ", name);
      found.push_back({name, true,
                       join(std::string_view(card.name), ", sm_", gpu::capability(device), ", ",
                            card.totalGlobalMem >> 20, " MiB")});
    } catch (const Error& error) {
      found.push_back({name, false, error.what()});
    }
  }
  return found;
}

}  // namespace treefold::detail
