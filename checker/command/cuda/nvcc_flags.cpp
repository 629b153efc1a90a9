#include "command/cuda/nvcc_flags.hpp"

#include <stdexcept>

#include "command/system/files.hpp"

namespace treefold::check {
namespace {

bool names_architectures(std::string_view name) {
  return is_one_of(name,
                   {"-arch", "--gpu-architecture", "-code", "--gpu-code", "-gencode", "--generate-code"});
}

bool names_folders(std::string_view name) {
  return is_one_of(name, {"-I", "--include-path", "-isystem", "--system-include", "-L", "--library-path"});
}

// These choose what is made, where it goes, or a form in which the runtime could not read the PTX.
bool is_dropped_with_value(std::string_view name) {
  return is_one_of(name, {"-o", "--output-file", "-odir", "--output-directory", "-cudart", "--cudart",
                          "-cudadevrt", "--cudadevrt", "-keep-dir", "--keep-dir", "-MF", "-MT", "-Xfatbin",
                          "--fatbin-options", "-compress-mode", "--compress-mode"});
}

bool is_dropped(std::string_view name) {
  return is_one_of(name, {"-c",
                          "--compile",
                          "-link",
                          "--link",
                          "-run",
                          "--run",
                          "-ptx",
                          "--ptx",
                          "-cubin",
                          "--cubin",
                          "-keep",
                          "--keep",
                          "-save-temps",
                          "--save-temps",
                          "-MD",
                          "-MMD",
                          "-MP",
                          "-g",
                          "--debug",
                          "-lineinfo",
                          "--generate-line-info",
                          "-dlto",
                          "--dlink-time-opt",
                          "-lto",
                          "--lto",
                          "-no-compress",
                          "--no-compress",
                          "-res-usage",
                          "--resource-usage"});
}

// Their values may look like flags or files.
bool is_passed_with_value(std::string_view name) {
  return is_one_of(name, {"-Xcompiler", "--compiler-options", "-Xlinker", "--linker-options", "-Xptxas",
                          "--ptxas-options", "-Xnvlink", "--nvlink-options", "-Xcudafe", "-Xcicc", "-include",
                          "--pre-include", "-D", "--define-macro"});
}

// These would look for a driver. Their functions get stubs instead.
bool is_cuda_library(std::string_view name) {
  return name == "cuda" ||
         starts_with_any(name, {"cudart", "cudadevrt", "cublas", "curand", "cusparse", "cufft", "cusolver",
                                "cudnn", "culibos", "nccl", "npp", "nvrtc", "nvidia-ml", "nvToolsExt"});
}

void note_architectures(std::string_view text, Words& architectures) {
  for (const std::string_view marker : {"sm_", "compute_"}) {
    for (std::string_view rest = after(text, marker); !rest.empty(); rest = after(rest, marker)) {
      const std::string_view name = rest.substr(0, rest.find_first_not_of("0123456789af"));
      if (leading_number(name) > 0) architectures.emplace_back(name);
    }
  }
}

// Walks over flags, which nvcc takes as "-name value", "-name=value" and for some letters "-Nvalue".
class FlagReader {
 public:
  explicit FlagReader(const Words& flags) : flags_(flags) {}

  bool next() { return ++index_ < flags_.size(); }
  const std::string& word() const { return flags_[index_]; }

  std::string_view name() const {
    const std::string_view name = before(word(), "=");
    const bool is_letter = starts_with_any(name, {"-I", "-L", "-l"}) && !is_dropped(name) &&
                           !is_one_of(name, {"-lib", "-ldir", "-ltoir"});
    return is_letter ? name.substr(0, 2) : name;
  }

  std::string take_value() {
    const std::string flag(name());
    if (word() != flag) return word().substr(flag.size() + (word()[flag.size()] == '='));
    if (!next()) throw std::runtime_error("nvcc's flag " + flag + " needs a value");
    return word();
  }

 private:
  const Words& flags_;
  std::size_t index_ = -1;
};

}  // namespace

bool is_source(const std::string& file) {
  return is_one_of(extension_of(file), {".cu", ".cpp", ".cc", ".cxx", ".c"});
}

bool is_object(const std::string& file) { return is_one_of(extension_of(file), {".o", ".a", ".so"}); }

NvccFlags sort_flags(const Words& flags, FileNames& names) {
  NvccFlags sorted;
  for (FlagReader reader(flags); reader.next();) {
    const std::string name(reader.name());
    if (names_architectures(name)) {
      note_architectures(reader.take_value(), sorted.architectures);
    } else if (names_folders(name)) {
      const std::string value = reader.take_value();
      for (const std::string& folder : is_folder(value) ? Words{value} : split(value, ','))
        extend(sorted.common, {name, names.tame_folder(folder)});
    } else if (is_one_of(name, {"-l", "--library"})) {
      for (const std::string& library : split(reader.take_value(), ','))
        if (!is_cuda_library(library)) extend(sorted.common, {name, library});
    } else if (is_one_of(name, {"-x", "--x"})) {
      sorted.language = {name, reader.take_value()};
    } else if (is_one_of(name, {"-ccbin", "--compiler-bindir"})) {
      extend(sorted.host_compiler, {name, reader.take_value()});
    } else if (is_one_of(name, {"-allow-unsupported-compiler", "--allow-unsupported-compiler"})) {
      sorted.host_compiler.push_back(name);
    } else if (is_one_of(name, {"-rdc", "--relocatable-device-code"})) {
      sorted.is_relocatable = reader.take_value() == "true";
    } else if (is_one_of(name, {"-dc", "--device-c"})) {
      sorted.is_relocatable = true;
    } else if (is_one_of(name, {"-G", "--device-debug"})) {
      sorted.is_debug = true;
    } else if (is_dropped_with_value(name)) {
      reader.take_value();
    } else if (is_passed_with_value(name)) {
      extend(sorted.common, {name, reader.take_value()});
    } else if (!name.starts_with('-') && (is_source(reader.word()) || is_object(reader.word()))) {
      sorted.files.push_back(reader.word());
    } else if (!is_dropped(name)) {
      sorted.common.push_back(reader.word());
    }
  }
  return sorted;
}

}  // namespace treefold::check
