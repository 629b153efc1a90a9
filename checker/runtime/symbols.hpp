// The kernels and variables that the program registers as it starts. A module is parsed when one is first
// used.
#pragma once

#include <deque>
#include <optional>

#include "machine/machine.hpp"
#include "report/channel.hpp"

namespace treefold::check {

struct Kernel {
  const char* symbol;
  std::string name;  // demangled
  const Routine* routine = nullptr;
  int registers = 0;  // or 0 if that is not known
  std::int64_t static_shared_bytes = 0;
  std::int64_t counted_shared_bytes =
      0;  // against the limits: none with -G, which keeps arrays that are not used
  std::int64_t most_dynamic_shared_bytes = 0;
};

class Symbols {
 public:
  struct Binary {
    const void* wrapper;
    Module* module = nullptr;
  };

  Symbols(Machine& machine, const Settings& settings);

  Binary& add_binary(const void* wrapper) { return binaries_.emplace_back(Binary{wrapper}); }
  void add(Binary& binary, const void* host_address, const char* symbol) {
    entries_[host_address] = {&binary, symbol};
  }

  // By the address of what stands for it in host code. They throw Status or UnknownPtx.
  Kernel& kernel(const void* host_address);
  Region& variable(const void* host_address);

 private:
  struct Entry {
    Binary* binary;
    const char* symbol;
    std::optional<Kernel> kernel{};
  };

  Module& module_of(Binary& binary);

  Machine& machine_;
  const Settings& settings_;
  std::deque<Binary> binaries_;
  std::map<const void*, Entry> entries_;
};

}  // namespace treefold::check
