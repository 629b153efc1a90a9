#include "c/arguments.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "treefold/op_names.hpp"

namespace treefold::detail::c {
namespace {

// A cast alone would wrap an unknown value round to a known one.
template <class Enum>
Enum enumerator(const Arguments& arguments, ErrorKind kind, std::string_view name, std::string_view noun,
                std::int32_t given, Enum last) {
  if (given < 0 || given > static_cast<int>(last)) {
    arguments.refuse(kind, name, " has the unknown ", noun, " ", given, "; it must be from 0 to ",
                     static_cast<int>(last));
  }
  return static_cast<Enum>(given);
}

// `noun` is what the length is called.
Dims list(const Arguments& arguments, ErrorKind kind, std::string_view name, std::string_view noun,
          const std::int64_t* items, std::int64_t length) {
  if (length < 0 || length > max_rank)
    arguments.refuse(kind, name, " has ", noun, " ", length, ", which must be from 0 to ", max_rank);
  if (length > 0 && items == nullptr)
    arguments.refuse(ErrorKind::value, name, " has ", noun, " ", length, ", but null for that many numbers");
  return std::span(items, static_cast<std::size_t>(length));
}

// So a program that sets a later release's option fails here, and does not get another result in silence.
void check_reserved(const Arguments& arguments, std::string_view name, std::span<const std::int32_t> words) {
  const auto set = std::ranges::find_if(words, [](std::int32_t word) { return word != 0; });
  if (set == words.end()) return;
  arguments.refuse(ErrorKind::value, name, " has ", *set, " in reserved[", set - words.begin(),
                   "], which must be 0 in this release; zero the struct before filling it in");
}

}  // namespace

Op Arguments::op(treefold_op given) const {
  return enumerator(*this, ErrorKind::value, "op", "value", given, last_op);
}

DType Arguments::dtype(std::string_view name, treefold_dtype given) const {
  return enumerator(*this, ErrorKind::type, name, "dtype", given, DType::complex128);
}

AnyView Arguments::array(std::string_view name, const treefold_array* given) const {
  check_reserved(*this, name, not_null(name, given)->reserved);
  const auto per_axis = [&](const std::int64_t* items) {
    return list(*this, ErrorKind::shape, name, "rank", items, given->rank);
  };
  const Dims shape = per_axis(given->shape);
  return {enumerator(*this, ErrorKind::value, name, "space", given->space, Space::opencl),
          given->data,
          0,
          dtype(name, given->dtype),
          shape,
          given->strides == nullptr ? row_major_strides(shape) : per_axis(given->strides)};
}

ScalarOrArray Arguments::number_or_array(std::string_view name, const treefold_array* given) const {
  AnyView described = array(name, given);
  if (described.space != Space::host || !described.shape.empty()) return described;
  if (described.handle == nullptr) refuse(ErrorKind::value, name, " is a host number, but its data is null");
  return Scalar(described.dtype, described.handle);
}

std::optional<Scalar> Arguments::number(std::string_view name, const treefold_array* given) const {
  if (given == nullptr) return std::nullopt;
  const ScalarOrArray either = number_or_array(name, given);
  if (either.scalar() == nullptr) {
    refuse(ErrorKind::value, name, " has rank ", given->rank, " and space ", given->space,
           ", but must be a host number: rank 0 in TREEFOLD_SPACE_HOST");
  }
  return *either.scalar();
}

const treefold_options& Arguments::options(const treefold_options* given,
                                           std::initializer_list<std::string_view> taken) const {
  static constexpr treefold_options defaults = {};
  if (given == nullptr) return defaults;
  check_reserved(*this, "options", given->reserved);
  const std::pair<std::string_view, bool> every_option[] = {
      {"axes", given->axes != nullptr || given->axis_count != 0},
      {"initial", given->initial != nullptr},
      {"fill", given->fill != nullptr},
      {"alpha", given->alpha != nullptr},
      {"beta", given->beta != nullptr},
      {"ddof", given->ddof != 0},
      {"exclusive", given->exclusive != 0},
      {"reverse", given->reverse != 0},
      {"skip_nan", given->skip_nan != 0},
      {"drop_out_of_range", given->drop_out_of_range != 0},
      {"transpose", given->transpose != 0}};
  for (const auto& [name, is_set] : every_option) {
    if (is_set && std::ranges::find(taken, name) == taken.end())
      refuse(ErrorKind::value, "the option ", name, " is set, but this call does not take it");
  }
  return *given;
}

AxisSet Arguments::axes(const treefold_options& given) const {
  if (given.axes == nullptr && given.axis_count == 0) return {};
  return list(*this, ErrorKind::axis, "options", "axis_count", given.axes, given.axis_count);
}

std::optional<std::int64_t> Arguments::axis(const treefold_options& given) const {
  const std::optional<Dims> listed = axes(given).listed();
  if (!listed) return std::nullopt;
  if (listed->size() != 1) refuse(ErrorKind::axis, "axes is ", *listed, ", but this call takes one axis");
  return listed->back();
}

}  // namespace treefold::detail::c
