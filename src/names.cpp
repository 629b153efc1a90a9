// The names of types and operators.
#include <algorithm>
#include <array>

#include "treefold/op_names.hpp"

namespace treefold {
namespace {

constexpr auto dtype_names = std::to_array<std::string_view>(
    {"bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float16", "bfloat16",
     "float32", "float64", "complex64", "complex128"});
constexpr auto short_dtype_names =
    std::to_array<std::string_view>({"bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16",
                                     "bf16", "f32", "f64", "c64", "c128"});
constexpr auto names_of_ops =
    std::to_array<std::string_view>({"sum", "prod", "min", "max", "any", "all", "argmin", "argmax", "mean",
                                     "var", "std", "norm", "logsumexp", "count"});
static_assert(names_of_ops.size() == static_cast<std::size_t>(detail::last_op) + 1);

template <class Enum>
std::optional<Enum> find(const auto& names, std::string_view text) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view name(DType type) { return dtype_names.at(static_cast<std::size_t>(type)); }
std::string_view name(Op op) { return names_of_ops.at(static_cast<std::size_t>(op)); }

std::optional<DType> parse_dtype(std::string_view text) {
  const auto type = find<DType>(dtype_names, text);
  return type ? type : find<DType>(short_dtype_names, text);
}

std::optional<Op> parse_op(std::string_view text) {
  return text == "logcumsumexp" ? Op::logsumexp : find<Op>(names_of_ops, text);
}

std::string detail::op_names(bool (*wanted)(Op)) {
  std::string text;
  for (std::size_t index = 0; index < names_of_ops.size(); ++index) {
    if (wanted == nullptr || wanted(static_cast<Op>(index)))
      text.append(text.empty() ? "" : ", ").append(names_of_ops[index]);
  }
  if (const auto last = text.rfind(','); last != std::string::npos) text.replace(last, 1, " or");
  return text;
}

}  // namespace treefold
