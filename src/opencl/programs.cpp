#include "opencl/programs.hpp"

#include <utility>

#include "opencl/probe.hpp"

namespace treefold::detail::opencl {

Program::Program(cl_context context, cl_device_id device, const DeviceFacts& facts, const Recipe& recipe)
    : device_(device) {
  const std::string source = recipe.source_for(facts);
  const char* text = source.c_str();
  handle_.reset(create("make an OpenCL program", api().CreateProgramWithSource, context, 1U, &text, nullptr));
  // Some drivers print their warnings.
  const std::string options = join(
      "-cl-std=CL1.2 -w", facts.rounds_division_exactly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
  const cl_int status = api().BuildProgram(handle_.get(), 1, &device, options.c_str(), nullptr, nullptr);
  if (status == CL_SUCCESS) return;
  fail(kind_of(status), "could not build a program for ", facts.name, " (", facts.model,
       "): ", describe(status), ". Its compiler says:\n",
       info<std::string>(api().GetProgramBuildInfo, handle_.get(), device, CL_PROGRAM_BUILD_LOG));
}

Kernel& Program::kernel(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = kernels_.find(name); found != kernels_.end()) return found->second;
  const std::string text(name);
  Owned<cl_kernel> handle(
      create(join("find the kernel ", name), api().CreateKernel, handle_.get(), text.c_str()));
  const auto group_size =
      info<std::size_t>(api().GetKernelWorkGroupInfo, handle.get(), device_, CL_KERNEL_WORK_GROUP_SIZE);
  const auto local_bytes =
      info<cl_ulong>(api().GetKernelWorkGroupInfo, handle.get(), device_, CL_KERNEL_LOCAL_MEM_SIZE);
  Kernel& kernel = kernels_[text];
  kernel.name = text;
  kernel.handle = std::move(handle);
  kernel.max_group_size = static_cast<std::int64_t>(group_size);
  kernel.own_local_bytes = static_cast<std::int64_t>(local_bytes);
  return kernel;
}

std::shared_ptr<Programs> Programs::of(cl_context context, cl_device_id device) {
  static std::mutex mutex;
  static auto& known = *new std::map<std::pair<cl_context, cl_device_id>, std::weak_ptr<Programs>>;
  const std::scoped_lock lock(mutex);
  std::erase_if(known, [](const auto& entry) { return entry.second.expired(); });
  auto& entry = known[{context, device}];
  auto programs = entry.lock();
  if (!programs) entry = programs = std::make_shared<Programs>(context, device);
  return programs;
}

Programs::Programs(cl_context context, cl_device_id device) : device_(device), facts_(facts_of(device)) {
  if (!facts_.why_unusable.empty())
    fail(ErrorKind::device, facts_.name, " (", facts_.model, ") cannot be used: ", facts_.why_unusable);
  check(api().RetainContext(context), "keep an OpenCL context");
  context_.reset(context);
}

Program& Programs::operator[](const Recipe& recipe) {
  std::unique_lock lock(mutex_);
  if (const auto found = built_.find(recipe); found != built_.end()) return *found->second;
  // Other threads' calls should not wait for the compiler.
  lock.unlock();
  auto program = std::make_unique<Program>(context(), device_, facts_, recipe);
  lock.lock();
  return *built_.try_emplace(recipe, std::move(program)).first->second;
}

}  // namespace treefold::detail::opencl
