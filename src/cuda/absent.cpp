// Stands in for the CUDA back end in a build without it.
#include "devices.hpp"
#include "treefold/core/message.hpp"

namespace treefold {
namespace {
constexpr std::string_view reason =
    "this build of treefold has no CUDA back end (TREEFOLD_CUDA was off, or nvcc was not found)";
}

std::vector<Device> detail::cuda_devices() { return {{"cuda", false, std::string(reason)}}; }

CudaExecutor on_cuda(CUstream_st* /*stream*/, const CudaOptions& /*options*/) {
  detail::fail(ErrorKind::device, "CUDA is not available: ", reason);
}

}  // namespace treefold
