#include "formats/table/spelling.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/numbers.hpp"
#include "io/encoding.hpp"

namespace treefold::cli {
namespace {

using Kind = Spelling::Kind;

// The last is DOS's end of file.
constexpr auto space_characters =
    std::to_array<std::string_view>({" ", "\t", "\n", "\f", "\v", "\u00a0", "\u2007", "\u2009", "\u200b",
                                     "\u202f", "\u3000", "\ufeff", "\x1a"});

// Case matters, since Na is sodium.
constexpr auto missing_marks = std::to_array<std::string_view>(
    {"NA",   "na",   "N/A",  "n/a",     "N.A.", "n.a.", "#N/A", "#NA",    "#NV",    "<NA>", "NULL", "null",
     "Null", "None", "none", "missing", "\\N",  "-",    "--",   "\u2013", "\u2014", ".",    "..",   "?"});

constexpr auto total_labels =
    std::to_array<std::string_view>({"total", "totals", "subtotal", "grand total", "total result", "sum",
                                     "summe", "gesamt", "gesamtergebnis", "somme", "totaal", "totale"});

// An apostrophe stands for each separator of thousands that cannot be a decimal mark.
constexpr auto ascii_forms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"\u2212", "-"},
    {"\u2013", "-"},
    {"\u221e", "inf"},
    {"\u00a0", "'"},
    {"\u2009", "'"},
    {"\u202f", "'"},
    {"\u2019", "'"},
});

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::string in_ascii(std::string_view text, Spaces spaces) {
  std::string ascii(text);
  if (spaces == Spaces::part_thousands) std::ranges::replace(ascii, ' ', '\'');
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return ascii;
  for (const auto& [form, plain] : ascii_forms) {
    for (std::size_t at = 0; (at = ascii.find(form, at)) != ascii.npos;)
      ascii.replace(at, form.size(), plain);
  }
  return ascii;
}

// Whether it is as 12,345,678, with any one separator.
bool is_in_thousands(std::string_view whole) {
  const auto first = static_cast<std::size_t>(std::ranges::find_if_not(whole, is_digit) - whole.begin());
  if (first < 1 || first > 3 || first == whole.size() || whole[0] == '0') return false;
  for (std::size_t at = first; at < whole.size(); ++at) {
    if ((at - first) % 4 == 0 ? whole[at] != whole[first] : !is_digit(whole[at])) return false;
  }
  return (whole.size() - first) % 4 == 0;
}

Spelling spell_real(std::string_view text) {
  const std::size_t sign = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  const auto in_digits = [](char letter) {
    return is_digit(letter) || letter == '.' || letter == ',' || letter == '\'';
  };
  const std::string_view digits(text.begin() + sign,
                                std::find_if_not(text.begin() + sign, text.end(), in_digits));
  const std::string_view tail = text.substr(sign + digits.size());

  Spelling number = {Kind::real, std::string(text.substr(0, sign))};
  std::string_view whole = digits;
  if (const std::size_t mark = digits.find_last_of(".,");
      mark != digits.npos && digits.find(digits[mark]) == mark) {
    if (digits.ends_with(',')) return {};
    whole = digits.substr(0, mark);
    number.decimal = digits[mark];
    number.doubtful = tail.empty() && is_in_thousands(digits);
  }
  if (const auto* separator = std::ranges::find_if_not(whole, is_digit); separator == whole.end()) {
    number.plain += whole;
  } else {
    if (!is_in_thousands(whole)) return {};
    number.grouped = *separator != '\'';
    if (number.grouped) number.decimal = *separator == '.' ? ',' : '.';
    std::ranges::copy_if(whole, std::back_inserter(number.plain), is_digit);
  }
  if (!whole.empty() && whole.size() == digits.size() && tail.empty()) {
    number.kind = Kind::integer;
    return number;
  }
  if (whole.size() < digits.size()) number.plain.append(".").append(digits.substr(whole.size() + 1));
  number.plain += tail;
  if (!parse_real(number.plain)) return {};
  return number;
}

}  // namespace

Spelling spell(std::string_view text, Spaces spaces) {
  if (text.size() > max_number_bytes) return {};
  const std::string decoded = as_utf8(text);
  text = trimmed(decoded);
  if (text.empty()) return {Kind::empty};
  if (!is_digit(text.back())) {
    if (std::ranges::find(missing_marks, text) != missing_marks.end()) return {Kind::missing};
    if (text == "true" || text == "True" || text == "TRUE") return {Kind::boolean, "1"};
    if (text == "false" || text == "False" || text == "FALSE") return {Kind::boolean, "0"};
  }
  const std::string ascii = in_ascii(text, spaces);
  if (const auto parts = split_complex(ascii);
      parts && parse_real(parts->real) && parse_real(parts->imaginary))
    return {Kind::complex, ascii, ascii.find('.') != ascii.npos ? '.' : '\0'};
  return spell_real(ascii);
}

bool resembles_number(std::string_view text) {
  if (text.starts_with('#') && (text.ends_with('!') || text.ends_with('?'))) return true;
  const std::string ascii = in_ascii(as_utf8(text.substr(0, max_number_bytes)), Spaces::part_numbers);
  const std::size_t start = ascii.find_first_not_of(" +-.,'\"([<>=~$\u20ac\u00a3\u00a5");
  return start != ascii.npos && is_digit(ascii[start]);
}

bool holds_number(std::string_view text, char delimiter) {
  const std::string cuts = {delimiter, '\n'};
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(cuts, start), text.size());
    if (spell(text.substr(start, end - start)).is_number()) return true;
  }
  return false;
}

bool names_a_total(std::string_view text) {
  if (text == "All") return true;  // pandas' margins; in lower case it is too common a word
  if (text.ends_with(':')) text.remove_suffix(1);
  return std::ranges::any_of(total_labels, [&](std::string_view label) {
    return std::ranges::equal(text, label, {}, [](char letter) { return letter | ' '; });  // in either case
  });
}

std::size_t space_length(std::string_view text) {
  if (text.empty() || (text[0] > ' ' && text[0] <= '~')) return 0;
  for (const std::string_view space : space_characters) {
    if (text.starts_with(space)) return space.size();
  }
  return text.starts_with("\xa0") ? 1 : 0;  // Latin-1's no-break space
}

std::string_view trimmed(std::string_view text) {
  while (const std::size_t length = space_length(text)) text.remove_prefix(length);
  while (!text.empty() && (text.back() <= ' ' || text.back() > '~')) {
    const auto* space =
        std::ranges::find_if(space_characters, [&](std::string_view each) { return text.ends_with(each); });
    if (space == space_characters.end()) break;
    text.remove_suffix(space->size());
  }
  return text;
}

}  // namespace treefold::cli
