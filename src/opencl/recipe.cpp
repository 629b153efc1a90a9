#include "opencl/recipe.hpp"

#include <algorithm>
#include <set>

#include "opencl/embedded.hpp"
#include "treefold/core/average.hpp"
#include "treefold/core/fault.hpp"
#include "treefold/opencl.hpp"

namespace treefold::detail::opencl {
namespace {

// Replaces each `#include "file"` by the file, or by nothing if it has been seen. A driver's own #include
// would need files on disk.
class Expander {
 public:
  void expand(std::string_view name, std::string_view text) {
    constexpr std::string_view directive = "#include \"";
    text_ += join("#line 1 \"treefold/", name, "\"\n");
    for (int number = 1; !text.empty(); ++number) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      if (!line.starts_with(directive)) {
        text_.append(line).push_back('\n');
        continue;
      }
      const std::string_view file = line.substr(directive.size(), line.rfind('"') - directive.size());
      if (seen_.insert(file).second) expand(file, embedded(file));
      text_ += join("#line ", number + 1, " \"treefold/", name, "\"\n");
    }
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::set<std::string_view> seen_;
};

// The host's enumerators, and what the device can do.
std::string constants(const DeviceFacts& device) {
  std::string text;
  const auto define = [&](std::string_view name, auto value) {
    text += join("#define TF_", name, " ", static_cast<int>(value), "\n");
  };
  for (int type = 0; type <= static_cast<int>(DType::complex128); ++type) {
    std::string upper(name(static_cast<DType>(type)));
    for (char& letter : upper) letter = letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
    define(upper, type);
  }
  define("BOOLEAN", Category::boolean);
  define("INTEGER", Category::integer);
  define("REAL", Category::real);
  define("COMPLEX", Category::complex);
  define("ROOT_OF_QUOTIENT", Averaging::root_of_quotient);
  define("BAD_OFFSET", FaultKind::offset_range);
  define("TOO_MANY_RUNS", FaultKind::run_count);
  define("HAS_FLOAT64", device.has_float64);
  define("DIVIDES_AS_DOUBLE", device.has_float64 && !device.rounds_division_exactly);
  return text;
}

}  // namespace

void Recipe::work_in(DType working) {
  define("TF_CATEGORY", static_cast<int>(category(working)));
  define("TF_BITS", size_of(real_part(working)) == 8 ? 64 : 32);
}

void Recipe::add_users_source(std::string_view name, std::string_view source) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  // The blank line ends whatever a last backslash continues.
  users_ += join("#line 1 \"", name, "\"\n", source, "\n\n");
}

std::string Recipe::source_for(const DeviceFacts& device) const {
  constexpr std::string_view never_fuse = "#pragma OPENCL FP_CONTRACT OFF\n";
  Expander expander;
  expander.expand("program", files_);
  return join(device.has_float64 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "", never_fuse, users_,
              "#line 1 \"treefold/definitions\"\n", never_fuse, constants(device), lines_, expander.text());
}

std::string_view embedded(std::string_view name) {
  const auto files = embedded_files();
  const auto found = std::ranges::find(files, name, &EmbeddedFile::name);
  if (found == files.end()) fail(ErrorKind::device, "this build of treefold lacks the OpenCL file ", name);
  return found->text;
}

}  // namespace treefold::detail::opencl

std::string_view treefold::opencl_collectives_source() { return detail::opencl::embedded("collectives.cl"); }
