#include "machine/instructions/print_format.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>

#include "report/text.hpp"

namespace treefold::check {
namespace {

constexpr int widest_field = 4096;

// The specification holds only flags, digits and one conversion that suits the value.
template <class Value>
std::string printed(const std::string& specification, Value value) {
  const int length = std::snprintf(nullptr, 0, specification.c_str(), value);
  std::string text(static_cast<std::size_t>(std::max(length, 0)), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

std::string_view take_run(std::string_view& format, std::string_view characters) {
  const std::string_view run = format.substr(0, format.find_first_not_of(characters));
  format.remove_prefix(run.size());
  return run;
}

std::string take_field(std::string_view& format, const std::function<std::uint64_t(int)>& take) {
  int number = 0;
  if (format.starts_with('*')) {
    format.remove_prefix(1);
    number = static_cast<int>(take(4));
  } else {
    const std::string_view digits = take_run(format, "0123456789");
    if (digits.empty()) return {};
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
  }
  return join(std::clamp(number, -widest_field, widest_field));
}

bool is_among(char c, std::string_view characters) { return characters.find(c) != std::string_view::npos; }

}  // namespace

std::string formatted(std::string_view format, const std::function<std::uint64_t(int bytes)>& take,
                      const std::function<std::string(std::uint64_t address)>& string_at) {
  std::string text;
  for (std::size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
    text += format.substr(0, percent);
    const std::string_view whole = format.substr(percent);
    format.remove_prefix(percent + 1);
    std::string specification = join("%", take_run(format, "-+ #0"));
    specification += take_field(format, take);
    if (!take_run(format, ".").empty()) {
      const std::string precision = take_field(format, take);
      if (!precision.starts_with('-')) specification += "." + precision;
    }
    const std::string_view size = take_run(format, "hlzjtL");
    const char conversion = format.empty() ? '\0' : format.front();
    format.remove_prefix(std::min<std::size_t>(format.size(), 1));

    if (is_among(conversion, "diuoxX") && size.find_first_of("lzjt") != std::string_view::npos) {
      text += printed(specification + "ll" + conversion, static_cast<long long>(take(8)));
    } else if (is_among(conversion, "diuoxXc")) {
      const bool is_short = conversion != 'c' && (size == "h" || size == "hh");
      text += printed(join(specification, is_short ? size : "") + conversion, static_cast<int>(take(4)));
    } else if (is_among(conversion, "eEfFgGaA")) {
      text += printed(specification + conversion, std::bit_cast<double>(take(8)));
    } else if (conversion == 's') {
      const std::uint64_t address = take(8);
      text += printed(specification + conversion, address == 0 ? "(null)" : string_at(address).c_str());
    } else if (conversion == 'p') {
      text += printed(specification + conversion, std::bit_cast<void*>(take(8)));
    } else {
      text += conversion == '%' ? "%" : whole.substr(0, whole.size() - format.size());
    }
  }
  return text += format;
}

}  // namespace treefold::check
