#include "command/cuda/stubs.hpp"

#include "command/words.hpp"

namespace treefold::check {
namespace {

// The stubs have names of their own and take the symbols by `asm`, since CUDA's headers may declare those.
constexpr std::string_view declarations = R"(
#include <stdlib.h>
extern "C" void treefold_check_unknown_call(const char*);
void** register_module(void*) asm("__cudaRegisterFatBinary");
void end_module(void**) asm("__cudaRegisterFatBinaryEnd");
)";

// Only a call that really happens leaves the program not fully checked.
constexpr std::string_view unknown_call = R"(
void stub_NAME() asm("NAME");
void stub_NAME() { treefold_check_unknown_call("NAME"); abort(); }
)";

// With -rdc=true each file calls a function that nvlink would have written, to register machine code for the
// whole program. This registers the file's own PTX instead, and the runtime links the modules.
constexpr std::string_view relocatable_module = R"(
extern "C" void NAME(void (*register_contents)(void**), void* binary, void*, void (*)(void*)) {
  void** module = register_module(binary);
  register_contents(module);
  end_module(module);
}
)";

}  // namespace

std::string stubs_for(const std::set<std::string>& functions, const std::string& device_properties) {
  std::string source(declarations);
  bool has_properties = false;
  for (const std::string& name : functions) {
    if (name.starts_with("cudaGetDeviceProperties") && !has_properties) {
      source += device_properties;
      has_properties = true;
    } else {
      const bool is_module = name.starts_with("__cudaRegisterLinkedBinary");
      source += replaced(std::string(is_module ? relocatable_module : unknown_call), "NAME", name);
    }
  }
  return source;
}

}  // namespace treefold::check
