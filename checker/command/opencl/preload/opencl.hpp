// The library that is preloaded into an OpenCL program, ahead of Oclgrind, to make up for what Oclgrind
// lacks. It does without OpenCL's headers, which a build may not have.
#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <cstdint>

#define TREEFOLD_INTERCEPTED extern "C" [[gnu::visibility("default")]]

namespace treefold::check {

using Handle = void*;

inline constexpr int success = 0;

// Calls Oclgrind's own function. The arguments must have exactly the types of its parameters.
template <class Result = int, class... Arguments>
Result call_oclgrind(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

// Before a launch: has Oclgrind note as written the buffers that the host has filled since the last.
void mark_filled_buffers(Handle queue, unsigned awaited_count, const Handle* awaited);

}  // namespace treefold::check
