// Stands in for the OpenCL back end in a build without it.
#include "devices.hpp"
#include "treefold/core/message.hpp"
#include "treefold/opencl.hpp"

namespace treefold {
namespace {

constexpr std::string_view reason =
    "this build of treefold has no OpenCL back end (TREEFOLD_OPENCL was off, or CL/cl.h was not found)";

[[noreturn]] void refuse() { detail::fail(ErrorKind::device, reason); }

}  // namespace

std::vector<Device> detail::opencl_devices() { return {{"opencl", false, std::string(reason)}}; }

OpenClExecutor on_opencl(_cl_command_queue* /*queue*/, const OpenClOptions& /*options*/) { refuse(); }
OpenClExecutor on_opencl(const OpenClOptions& /*options*/) { refuse(); }
_cl_command_queue* opencl_queue(const Executor& /*executor*/) { refuse(); }
void* detail::opencl_pointer(_cl_mem* /*buffer*/) { refuse(); }
OpenClMemory opencl_memory(const void* /*pointer*/) { refuse(); }

}  // namespace treefold
