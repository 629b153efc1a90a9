#include "command/cuda/tool_output.hpp"

#include <cctype>

#include "command/words.hpp"
#include "report/channel.hpp"

namespace treefold::check {
namespace {

bool is_cuda_function(std::string_view name) {
  for (const unsigned char letter : name)
    if (!std::isalnum(letter) && letter != '_') return false;
  if (name.size() > 2 && name.starts_with("cu") && std::isupper(name[2])) return true;
  return starts_with_any(name, {"cuda", "__cuda", "cublas", "curand", "cusparse", "cufft", "cusolver",
                                "cudnn", "nccl", "npp", "nvrtc", "nvml", "nvtx"});
}

}  // namespace

std::string take_registers(const std::string& output, std::map<std::string, int>& registers) {
  std::string others, kernel;
  for (const std::string& line : split(output, '\n')) {
    if (!line.starts_with("ptxas info") && !contains(line, " bytes stack frame, ")) {
      others += line + "\n";
    } else if (const std::string_view entry = after(line, "Compiling entry function '"); !entry.empty()) {
      kernel = demangled(std::string(before(entry, "'")));
    } else if (const int count = leading_number(after(line, ": Used ")); count > 0 && !kernel.empty()) {
      // Static kernels of two files may share a name. The lesser count raises no false alarm.
      int& known = registers.try_emplace(kernel, count).first->second;
      if (count < known) known = count;
      kernel.clear();
    }
  }
  return others;
}

std::set<std::string> missing_cuda_functions(const std::string& output) {
  std::set<std::string> names;
  for (const std::string& line : split(output, '\n')) {
    // As ld, gold, and lld or mold say it.
    for (const char* marker :
         {"undefined reference to `", "undefined reference to '", "undefined symbol: "}) {
      const std::string_view name = before(before(after(line, marker), "'"), "@");
      if (is_cuda_function(name)) names.emplace(name);
    }
  }
  return names;
}

}  // namespace treefold::check
