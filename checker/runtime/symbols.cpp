#include "runtime/symbols.hpp"

#include "ptx/fat_binary.hpp"
#include "runtime/runtime.hpp"

namespace treefold::check {

Symbols::Symbols(Machine& machine, const Settings& settings) : machine_(machine), settings_(settings) {
  machine.modules.add_the_rest = [this] {
    for (Binary& binary : binaries_) {
      try {
        module_of(binary);
      } catch (const UnknownPtx&) {  // NOLINT(bugprone-empty-catch): the name is then reported as missing
      }
    }
  };
}

Module& Symbols::module_of(Binary& binary) {
  if (binary.module == nullptr)
    binary.module = &machine_.modules.add(ptx_in(binary.wrapper, settings_.card.architecture));
  return *binary.module;
}

Kernel& Symbols::kernel(const void* host_address) {
  const auto found = entries_.find(host_address);
  if (found == entries_.end()) fail(Status::invalid_device_function);
  Entry& entry = found->second;
  if (entry.kernel) return *entry.kernel;
  const auto address = module_of(*entry.binary).address_of(entry.symbol);
  if (!address || !is_in(function_window, *address)) fail(Status::invalid_device_function);
  Kernel kernel = {entry.symbol, demangled(entry.symbol),
                   &machine_.modules.routine(*address - function_window)};
  if (const auto known = settings_.registers.find(kernel.name); known != settings_.registers.end())
    kernel.registers = known->second;
  kernel.static_shared_bytes = machine_.modules.static_shared_bytes(*kernel.routine);
  if (!kernel.routine->module->syntax().debug) kernel.counted_shared_bytes = kernel.static_shared_bytes;
  kernel.most_dynamic_shared_bytes = settings_.card.shared_per_block - kernel.counted_shared_bytes;
  return entry.kernel.emplace(std::move(kernel));
}

Region& Symbols::variable(const void* host_address) {
  const auto found = entries_.find(host_address);
  Region* region = found == entries_.end()
                       ? machine_.memory.find(reinterpret_cast<std::uint64_t>(host_address))
                       : module_of(*found->second.binary).variable(found->second.symbol);
  if (region == nullptr || (found == entries_.end() && region->storage() != Storage::managed))
    fail(Status::invalid_symbol);
  return *region;
}

// nvcc's generated code calls these.

CUDA_CALL Symbols::Binary* __cudaRegisterFatBinary(const void* wrapper) {
  Symbols::Binary* binary = nullptr;
  serve([&](Runtime& runtime) { binary = &runtime.symbols.add_binary(wrapper); });
  return binary;
}

CUDA_CALL void __cudaRegisterFatBinaryEnd() {}
CUDA_CALL void __cudaUnregisterFatBinary() {}
CUDA_CALL char __cudaInitModule() { return 1; }

CUDA_CALL void __cudaRegisterFunction(Symbols::Binary* binary, const void* host_address, const char* symbol) {
  serve([&](Runtime& runtime) { runtime.symbols.add(*binary, host_address, symbol); });
}

CUDA_CALL void __cudaRegisterVar(Symbols::Binary* binary, const void* host_address,
                                 const char* /*device_address*/, const char* symbol) {
  serve([&](Runtime& runtime) { runtime.symbols.add(*binary, host_address, symbol); });
}

// Host code reaches a managed variable through a pointer, which is set at once.
CUDA_CALL void __cudaRegisterManagedVar(Symbols::Binary* binary, void** pointer,
                                        const char* /*device_address*/, const char* symbol) {
  serve([&](Runtime& runtime) {
    runtime.symbols.add(*binary, static_cast<const void*>(pointer), symbol);
    *pointer = runtime.symbols.variable(static_cast<const void*>(pointer)).data();
  });
}

CUDA_CALL Status __cudaGetKernel(const void** kernel, const void* host_address) {
  *kernel = host_address;
  return Status::success;
}
CUDA_CALL decltype(__cudaGetKernel) cudaGetKernel __attribute__((alias("__cudaGetKernel")));

}  // namespace treefold::check
