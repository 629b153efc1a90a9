#include "opencl/loader.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>

namespace treefold::detail::opencl {
namespace {

std::atomic<bool> in_forked_child = false;

struct Loaded {
  Api api = {};
  std::string why_not;
};

Loaded load() {
  // An OpenCL that the program already has comes first: its queues belong to it, and so Oclgrind can step in.
  void* library = RTLD_DEFAULT;
  if (dlsym(library, "clGetPlatformIDs") == nullptr) {
    library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) library = dlopen("libOpenCL.so", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) return {{}, "no OpenCL loader is installed (libOpenCL.so.1 was not found)"};
  }
  Loaded loaded;
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr)
      loaded.why_not = join("the OpenCL loader has no ", name, ", so it is older than 1.2");
  };
#define TREEFOLD_FIND(name) find(loaded.api.name, "cl" #name)
  TREEFOLD_OPENCL_FUNCTIONS(TREEFOLD_FIND);
#undef TREEFOLD_FIND
  // A driver's threads are not copied into a child, where a call would wait for them for ever.
  pthread_atfork(nullptr, nullptr, [] { in_forked_child = true; });
  return loaded;
}

// Never destroyed, so that a static object's destructor finds it.
const Loaded& loaded() {
  static const Loaded& once = *new Loaded(load());
  return once;
}

template <class Function, class Handle>
void release(Function Api::* function, Handle handle) {
  if (!in_forked_child) (loaded().api.*function)(handle);
}

}  // namespace

const Api& api() {
  if (!loaded().why_not.empty()) fail(ErrorKind::device, loaded().why_not);
  if (in_forked_child)
    fail(ErrorKind::device, "OpenCL cannot be used in the forked child of a process that has used it");
  return loaded().api;
}

std::string describe(cl_int status) {
#define TREEFOLD_NAME(code) \
  case code: return join(#code " (", status, ")")
  switch (status) {
    TREEFOLD_NAME(CL_DEVICE_NOT_AVAILABLE);
    TREEFOLD_NAME(CL_COMPILER_NOT_AVAILABLE);
    TREEFOLD_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    TREEFOLD_NAME(CL_OUT_OF_RESOURCES);
    TREEFOLD_NAME(CL_OUT_OF_HOST_MEMORY);
    TREEFOLD_NAME(CL_BUILD_PROGRAM_FAILURE);
    TREEFOLD_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    TREEFOLD_NAME(CL_INVALID_VALUE);
    TREEFOLD_NAME(CL_INVALID_CONTEXT);
    TREEFOLD_NAME(CL_INVALID_COMMAND_QUEUE);
    TREEFOLD_NAME(CL_INVALID_MEM_OBJECT);
    TREEFOLD_NAME(CL_INVALID_BUILD_OPTIONS);
    TREEFOLD_NAME(CL_INVALID_ARG_SIZE);
    TREEFOLD_NAME(CL_INVALID_WORK_GROUP_SIZE);
    TREEFOLD_NAME(CL_INVALID_OPERATION);
    TREEFOLD_NAME(CL_INVALID_BUFFER_SIZE);
    default: return join("OpenCL error ", status);
  }
#undef TREEFOLD_NAME
}

ErrorKind kind_of(cl_int status) {
  const bool lacks_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
                            status == CL_INVALID_BUFFER_SIZE;
  return lacks_memory ? ErrorKind::memory : ErrorKind::device;
}

void Release::operator()(cl_command_queue queue) const noexcept { release(&Api::ReleaseCommandQueue, queue); }
void Release::operator()(cl_context context) const noexcept { release(&Api::ReleaseContext, context); }
void Release::operator()(cl_kernel kernel) const noexcept { release(&Api::ReleaseKernel, kernel); }
void Release::operator()(cl_mem buffer) const noexcept { release(&Api::ReleaseMemObject, buffer); }
void Release::operator()(cl_program program) const noexcept { release(&Api::ReleaseProgram, program); }

}  // namespace treefold::detail::opencl
