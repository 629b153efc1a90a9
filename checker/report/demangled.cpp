#include <cxxabi.h>

#include <cstdlib>

#include "report/channel.hpp"

namespace treefold::check {

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;  // or a C kernel called f would be read as the type float
  char* name = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  std::string result = name ? name : symbol;
  std::free(name);
  return result;
}

}  // namespace treefold::check
