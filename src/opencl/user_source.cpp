#include "opencl/user_source.hpp"

#include <algorithm>
#include <array>

namespace treefold::detail::opencl {
namespace {

// In the order of DType. A user's code sees the 16-bit floats as float.
constexpr auto number_names =
    std::to_array<std::string_view>({"uchar", "char", "short", "int", "long", "uchar", "ushort", "uint",
                                     "ulong", "float", "float", "float", "double", "float2", "double2"});

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_part_of_name(char c) {
  return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c);
}
bool is_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_part_of_name);
}

// It goes into the program, so it must not be able to mean anything but a name.
std::string_view checked_name(std::string_view member, std::string_view name) {
  if (!is_identifier(name))
    fail(ErrorKind::value, member, " is '", name, "', but must be one identifier of the OpenCL C source");
  return name;
}

bool is_complex_number(const SourceType& type) {
  return type.dtype && category(*type.dtype) == Category::complex;
}

// Declares `alias`, and stops the build if the host's type and the device's cannot be the same.
void declare(Recipe& recipe, std::string_view alias, std::string_view member, const SourceType& type) {
  if (type.dtype)
    return recipe.line("typedef ", number_names.at(static_cast<std::size_t>(*type.dtype)), " ", alias, ";");
  const std::string_view name = checked_name(member, type.name);
  recipe.line("typedef ", name, " ", alias, ";");
  recipe.line("typedef char ", name, "_must_have_", type.bytes, "_bytes_as_on_the_host_", alias, "[sizeof(",
              alias, ") == ", type.bytes, " ? 1 : -1];");
  recipe.line("typedef char ", name, "_must_be_aligned_to_at_most_", type.alignment, "_as_on_the_host_",
              alias, "[__alignof__(", alias, ") <= ", type.alignment, " ? 1 : -1];");
}

// The expression for the element at `tf_at.<array>`.
std::string element(Recipe& recipe, std::string_view array, std::string_view member, const SourceType& type) {
  const std::string alias = join("TfElementOf_", array);
  const std::string at = join("tf_at.", array);
  const auto items = [&](std::string_view item) { return join("TF_AS(", item, ", tf_call->", array, ")"); };
  declare(recipe, alias, member, type);
  if (type.dtype == DType::boolean) return join("(", items("uchar"), "[", at, "] != 0)");
  if (type.dtype == DType::float16) return join("vload_half(0, ", items("half"), " + ", at, ")");
  if (type.dtype == DType::bfloat16) return join("as_float((uint)", items("ushort"), "[", at, "] << 16)");
  // These are aligned only as their parts are.
  if (is_complex_number(type))
    return join("vload2(0, ", items(type.dtype == DType::complex64 ? "float" : "double"), " + 2 * ", at, ")");
  return join(items(alias), "[", at, "]");
}

std::string converted(const SourceType& type, const std::string& value) {
  if (!type.dtype || is_complex_number(type)) return value;
  const bool truth = type.dtype == DType::boolean;
  return join("(", truth ? "bool" : number_names.at(static_cast<std::size_t>(*type.dtype)), ")", value);
}

std::string functions_value(Recipe& recipe, const UserSource& source, const SourceCode& function) {
  constexpr std::string_view member = "the function's input_types";
  std::string arguments =
      source.input_count == 0 ? "tf_at.in" : element(recipe, "in", member, source.inputs[0]);
  if (source.input_count == 2) arguments += ", " + element(recipe, "in2", member, source.inputs[1]);
  return converted(source.result,
                   join(checked_name("the function's name", function.name), "(", arguments, ")"));
}

void add_operator(Recipe& recipe, const UserSource& source, const SourceCode& op) {
  constexpr std::string_view member = "the operator's type";
  declare(recipe, "TfAccumulator", member, source.value);
  const std::string value = source.function ? functions_value(recipe, source, *source.function)
                                            : element(recipe, "in", member, source.inputs[0]);
  recipe.define("TF_ELEMENT(tf_call, tf_at)", converted(source.value, value));
  recipe.define(
      "TF_OPERATOR(tf_earlier, tf_later)",
      converted(source.value, join(checked_name("the operator's name", op.name), "(tf_earlier, tf_later)")));
  const std::string_view part = source.value.dtype == DType::complex64 ? "float" : "double";
  recipe.define("TF_WRITE_OUT(array, at, value)",
                is_complex_number(source.value) ? join("vstore2(value, 0, TF_AS(", part, ", array) + 2 * at)")
                                                : "TF_AS(TfAccumulator, array)[at] = value");
  recipe.define("TF_ACCUMULATOR_BYTES", source.value.bytes);
  recipe.define("TF_MOST_OUT_BYTES", source.value.bytes);
  recipe.define("TF_ASSOCIATIVE", source.associative);
  recipe.include("operators/custom.cl");
}

void add_function_of_builtin(Recipe& recipe, const UserSource& source, const SourceCode& function) {
  declare(recipe, "TfResult", "the function's result", source.result);
  recipe.define("TF_ELEMENT(tf_call, tf_at)", functions_value(recipe, source, function));
  recipe.define("TF_REAL_PART(result)", is_complex_number(source.result) ? "result.x" : "result");
  recipe.define("TF_IMAG_PART(result)", is_complex_number(source.result) ? "result.y" : "0");
}

void add_text(Recipe& recipe, std::string_view whose, const SourceCode& code) {
  // A driver would stop reading there.
  if (code.source.find('\0') != std::string_view::npos)
    fail(ErrorKind::value, "the ", whose, "'s source has a NUL character at byte ", code.source.find('\0'));
  recipe.add_users_source(whose, code.source);
}

// A macro such as `real` would change the library's code, which follows.
void undefine_macros(Recipe& recipe, const UserSource& source, std::string_view text) {
  const auto skip = [&](std::string_view word) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    const bool found = text.starts_with(word);
    if (found) text.remove_prefix(word.size());
    return found;
  };
  while (text.find('#') != std::string_view::npos) {
    text.remove_prefix(text.find('#') + 1);
    if (!skip("define") || !skip("")) continue;
    const std::string_view name(text.begin(), std::ranges::find_if_not(text, is_part_of_name));
    const bool is_called =
        (source.op && source.op->name == name) || (source.function && source.function->name == name);
    if (is_identifier(name) && !is_called && name != "defined") recipe.line("#undef ", name);
  }
}

}  // namespace

void add_users_source(Recipe& recipe, const UserSource& source) {
  if (source.op) add_text(recipe, "operator", *source.op);
  if (source.function && (!source.op || source.op->source != source.function->source))
    add_text(recipe, "function", *source.function);
  if (source.op) {
    add_operator(recipe, source, *source.op);
  } else if (source.function) {
    add_function_of_builtin(recipe, source, *source.function);
  }
  for (const auto& code : {source.op, source.function}) {
    if (code) undefine_macros(recipe, source, code->source);
  }
}

}  // namespace treefold::detail::opencl
