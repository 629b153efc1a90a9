#include "command/cuda/build.hpp"

#include <stdexcept>

#include "command/cuda/stubs.hpp"
#include "command/cuda/tool_output.hpp"
#include "command/cuda/toolkit.hpp"
#include "command/installation.hpp"
#include "command/system/process.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

class Builder {
 public:
  Builder(const Recipe& recipe, Flavour flavour, const std::atomic<bool>& cancelled)
      : recipe_(recipe),
        flavour_(flavour),
        cancelled_(cancelled),
        folder_(recipe.folder + (flavour == Flavour::debug ? "/debug" : "/optimized")) {}

  Build build() {
    make_folders(folder_);
    Words objects;
    bool has_compiled = true;
    for (const Words& source : recipe_.sources) {
      objects.push_back(join(folder_, "/", objects.size(), ".o"));
      has_compiled &= compile(source, objects.back());
    }
    extend(objects, recipe_.objects);
    if (const std::string program = folder_ + "/program"; has_compiled && link(objects, program))
      build_.program = program;
    return build_;
  }

 private:
  // The linker's messages are read, so they must be in English.
  ToolResult nvcc(const Words& arguments) const {
    Words words = {recipe_.nvcc, "-Wno-deprecated-gpu-targets"};
    extend(words, recipe_.flags.host_compiler);
    extend(words, arguments);
    return run_tool({words, {"TMPDIR=" + folder_, "LC_ALL=C"}}, cancelled_);
  }

  bool keep(const ToolResult& result) {
    build_.output += take_registers(result.output, build_.registers);
    return result.exit.is_success();
  }

  bool compile(const Words& source, const std::string& object) {
    const std::string& name = recipe_.architecture;
    Words words = {"-c",
                   "-g",
                   flavour_ == Flavour::debug ? "-G" : "-lineinfo",
                   "--no-compress",
                   "-o",
                   object,
                   join("-gencode=arch=compute_", name, ",code=compute_", name)};
    if (flavour_ == recipe_.own_flavour())
      extend(words, {join("-gencode=arch=compute_", name, ",code=sm_", name), "-Xptxas=-v"});
    if (recipe_.flags.is_relocatable) words.emplace_back("-rdc=true");
    extend(words, recipe_.flags.common);
    extend(words, recipe_.flags.language);
    extend(words, source);
    return keep(nvcc(words));
  }

  // Only the linker knows what the objects and the user's libraries leave undefined, so it is asked by
  // trying. Some linkers name only the first few symbols each time.
  bool link(const Words& objects, const std::string& program) {
    const std::string stubs = folder_ + "/treefold_check_stubs";
    for (std::set<std::string> missing;;) {
      Words words = {"--cudart=none", "--cudadevrt=none", "--no-device-link", "-o", program};
      extend(words, recipe_.flags.common);
      extend(words, objects);
      if (!missing.empty()) words.push_back(stubs + ".o");
      extend(words, {recipe_.runtime, "-Xlinker", "-rpath=" + folder_of(recipe_.runtime)});
      const ToolResult result = nvcc(words);

      const std::size_t known = missing.size();
      if (!result.exit.is_success()) missing.merge(missing_cuda_functions(result.output));
      if (missing.size() == known) return keep(result);
      write_file(stubs + ".cpp", stubs_for(missing, read_file(installed_file(device_properties_file))));
      if (!keep(nvcc({"-c", "-w", "-o", stubs + ".o", stubs + ".cpp"}))) return false;
    }
  }

  const Recipe& recipe_;
  Flavour flavour_;
  const std::atomic<bool>& cancelled_;
  std::string folder_;
  Build build_;
};

}  // namespace

Recipe recipe_for(const Options& options, const NvccFlags& flags, const std::string& architecture,
                  const ScratchFolder& scratch, FileNames& names) {
  Recipe recipe;
  Words files = options.files;
  extend(files, flags.files);
  for (const std::string& file : files) {
    if (!is_file(file)) throw std::runtime_error(join("there is no file '", file, "'"));
    if (is_object(file)) {
      recipe.objects.push_back(names.tame_object(file));
    } else if (is_source(file) || !flags.language.empty()) {
      recipe.sources.push_back(names.tame_source(file));
    } else {
      throw std::runtime_error(
          join("'", file, "' is no .cu, .cpp, .c, .o, .a or .so file; see treefold check --help"));
    }
  }
  recipe.nvcc = find_nvcc();
  recipe.architecture = architecture_to_compile(recipe.nvcc, architecture);
  recipe.flags = flags;
  recipe.runtime = scratch / runtime_file;
  make_link(installed_file(runtime_file), recipe.runtime);
  recipe.folder = scratch.path();
  return recipe;
}

Build build(const Recipe& recipe, Flavour flavour, const std::atomic<bool>& cancelled) {
  return Builder(recipe, flavour, cancelled).build();
}

}  // namespace treefold::check
