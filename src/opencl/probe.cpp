#include "opencl/probe.hpp"

#include <algorithm>
#include <array>

#include "devices.hpp"

namespace treefold::detail {
namespace opencl {
namespace {

// The kernels' arguments take nearly this much, which OpenCL promises outside its embedded profile.
constexpr std::size_t argument_bytes = 1024;

template <class T>
T ask(cl_device_id device, cl_device_info question) {
  return info<T>(api().GetDeviceInfo, device, question);
}

// A platform whose driver is broken lists nothing, and should not hide the others.
template <class Handle, class List, class... Subject>
std::vector<Handle> listed(List function, Subject... subject) {
  cl_uint count = 0;
  if (function(subject..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Handle> handles(count);
  check(function(subject..., count, handles.data(), nullptr), "list OpenCL's platforms and devices");
  return handles;
}

std::vector<cl_device_id> find_devices() {
  std::vector<cl_device_id> found;
  for (cl_platform_id platform : listed<cl_platform_id>(api().GetPlatformIDs)) {
    const auto devices = listed<cl_device_id>(api().GetDeviceIDs, platform, CL_DEVICE_TYPE_ALL);
    found.insert(found.end(), devices.begin(), devices.end());
  }
  std::ranges::stable_partition(found, [](cl_device_id device) {
    return (ask<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  });
  return found;
}

bool has_extension(cl_device_id device, std::string_view name) {
  return join(" ", ask<std::string>(device, CL_DEVICE_EXTENSIONS), " ").find(join(" ", name, " ")) !=
         std::string::npos;
}

std::string why_unusable(cl_device_id device) {
  const auto version = ask<std::string>(device, CL_DEVICE_VERSION);
  if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1"))
    return join("it has ", version, ", and treefold needs 1.2");
  if (ask<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_FALSE)
    return "its driver says that it is not available";
  if (ask<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) return "it has no compiler";
  if (ask<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) == CL_FALSE) return "it is big-endian";
  if (ask<std::string>(device, CL_DEVICE_PROFILE) != "FULL_PROFILE" &&
      !has_extension(device, "cles_khr_int64"))
    return "it has no 64-bit integers";
  if (const auto bytes = ask<std::size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE); bytes < argument_bytes)
    return join("its kernels take ", bytes, " bytes of arguments, and treefold needs ", argument_bytes);
  return "";
}

std::int64_t max_group_size(cl_device_id device) {
  std::vector<std::size_t> sizes(ask<cl_uint>(device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
  check(api().GetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes.size() * sizeof(sizes[0]),
                            sizes.data(), nullptr),
        "ask for a device's work-group sizes");
  return static_cast<std::int64_t>(
      std::min(sizes.at(0), ask<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)));
}

std::string limits_of(const DeviceFacts& facts) {
  return join(facts.has_float64 ? "" : ", no float64", facts.keeps_subnormals ? "" : ", flushes subnormals",
              facts.rounds_to_nearest ? "" : ", does not round to nearest");
}

}  // namespace

const std::vector<cl_device_id>& every_device() {
  static_cast<void>(api());  // throws in a forked child
  static const auto& devices = *new std::vector(find_devices());
  if (devices.empty()) fail(ErrorKind::device, "no OpenCL platform with a device is installed");
  return devices;
}

DeviceFacts facts_of(cl_device_id device) {
  const auto& devices = every_device();
  const auto found = std::ranges::find(devices, device);
  DeviceFacts facts;
  facts.name = found == devices.end() ? "opencl" : join("opencl:", found - devices.begin());
  facts.model = ask<std::string>(device, CL_DEVICE_NAME);
  facts.why_unusable = why_unusable(device);
  if (!facts.why_unusable.empty()) return facts;

  facts.is_cpu = ask<cl_device_type>(device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU;
  facts.has_fast_local_memory = ask<cl_device_local_mem_type>(device, CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL;
  facts.compute_units = ask<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
  facts.max_group_size = max_group_size(device);
  facts.local_bytes = static_cast<std::int64_t>(ask<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE));
  facts.max_buffer_bytes = static_cast<std::int64_t>(ask<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));

  constexpr cl_device_fp_config nearest = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
  constexpr cl_device_fp_config whole = nearest | CL_FP_DENORM;
  const auto single = ask<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG);
  facts.has_float64 = has_extension(device, "cl_khr_fp64") &&
                      (ask<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) & whole) == whole;
  facts.rounds_to_nearest = (single & nearest) == nearest;
  facts.keeps_subnormals = (single & CL_FP_DENORM) != 0;
  facts.rounds_division_exactly = (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  return facts;
}

}  // namespace opencl

std::vector<Device> opencl_devices() {
  using namespace opencl;
  std::vector<Device> found;
  try {
    for (cl_device_id device : every_device()) {
      const DeviceFacts facts = facts_of(device);
      const auto platform = info<std::string>(
          api().GetPlatformInfo, ask<cl_platform_id>(device, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME);
      const bool usable = facts.why_unusable.empty();
      found.push_back(
          {facts.name, usable,
           join(facts.model, ", ", platform, usable ? limits_of(facts) : ": " + facts.why_unusable)});
    }
  } catch (const Error& error) {
    found.push_back({"opencl", false, error.what()});
  }
  return found;
}

}  // namespace treefold::detail
