#include "ptx/tokens.hpp"

#include <algorithm>

#include "ptx/syntax.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$'; }

std::size_t past(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

// Each of these is 0 if the text begins with something else.
std::size_t comment_length(std::string_view text) {
  if (text.starts_with("//")) return past(text, "\n", 2);
  return text.starts_with("/*") ? past(text, "*/", 2) : 0;
}

std::size_t string_length(std::string_view text) {
  if (!text.starts_with('"')) return 0;
  std::size_t length = 1;
  while (length < text.size() && text[length] != '"') length += text[length] == '\\' ? 2 : 1;
  return std::min(length + 1, text.size());
}

std::size_t word_length(std::string_view text) {
  const char first = text.front();
  if (!is_letter(first) && !is_digit(first) && first != '%' && first != '.') return 0;
  std::size_t length = 1;
  while (length < text.size()) {
    const char c = text[length];
    const bool signs_exponent = (c == '-' || c == '+') && is_digit(first) &&
                                (text[length - 1] | 0x20) == 'e' &&
                                text.substr(0, length).find_first_of("xXfFdD") == std::string_view::npos;
    if (is_letter(c) || is_digit(c) || (c == '.' && first != '.') || signs_exponent) {
      ++length;
    } else if (text.substr(length).starts_with("::")) {
      length += 2;
    } else {
      break;
    }
  }
  return length;
}

}  // namespace

void Tokens::advance() {
  while (!rest_.empty()) {
    const std::size_t blank = static_cast<unsigned char>(rest_.front()) <= ' ' ? 1 : comment_length(rest_);
    if (blank == 0) break;
    rest_.remove_prefix(blank);
  }
  std::size_t length = 0;
  if (!rest_.empty()) {
    const std::size_t mark = rest_.starts_with("<<") || rest_.starts_with(">>") ? 2 : 1;
    length = std::max({word_length(rest_), string_length(rest_), mark});
  }
  token_ = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

bool Tokens::at_name() const { return !at_end() && (is_letter(token_.front()) || token_.front() == '%'); }
bool Tokens::at_number() const { return !at_end() && is_digit(token_.front()); }

std::string_view Tokens::next() {
  if (at_end()) fail("more");
  const std::string_view token = token_;
  advance();
  return token;
}

std::string_view Tokens::name() {
  if (!at_name()) fail("a name");
  return next();
}

std::string Tokens::string() {
  if (token_.size() < 2 || !token_.starts_with('"')) fail("a string");
  std::string_view quoted = next();
  quoted = quoted.substr(1, quoted.size() - 2);
  std::string text;
  for (std::size_t i = 0; i < quoted.size(); ++i) {
    if (quoted[i] != '\\' || i + 1 == quoted.size()) {
      text += quoted[i];
    } else if (is_digit(quoted[++i])) {
      int code = 0;
      for (const std::size_t end = std::min(i + 3, quoted.size()); i < end && is_digit(quoted[i]); ++i)
        code = code * 8 + (quoted[i] - '0');
      text += static_cast<char>(code);
      --i;
    } else {
      const std::size_t known = std::string_view("bfnrt").find(quoted[i]);
      text += known == std::string_view::npos ? quoted[i] : "\b\f\n\r\t"[known];
    }
  }
  return text;
}

void Tokens::expect(std::string_view token) {
  if (!accept(token)) fail(join("'", token, "'"));
}

bool Tokens::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Tokens::skip_past(std::string_view token) {
  while (next() != token) {
  }
}

std::string_view Tokens::skip_braces() {
  if (token_ != "{") fail("'{'");
  const char* start = token_.data();
  for (std::int64_t depth = 1; depth > 0;) {
    const auto mark =
        std::ranges::find_if(rest_, [](char c) { return c == '{' || c == '}' || c == '/' || c == '"'; });
    if (mark == rest_.end()) throw UnknownPtx("a brace is never closed");
    rest_.remove_prefix(static_cast<std::size_t>(mark - rest_.begin()));
    depth += static_cast<int>(rest_.front() == '{') - static_cast<int>(rest_.front() == '}');
    rest_.remove_prefix(std::max({comment_length(rest_), string_length(rest_), std::size_t{1}}));
  }
  const std::string_view text(start, rest_.data());
  advance();
  return text;
}

void Tokens::fail(std::string_view expected) const {
  const std::string_view context(token_.data(), token_.size() + std::min(rest_.find('\n'), rest_.size()));
  throw UnknownPtx(
      join("expected ", expected, at_end() ? " at the end" : join(" at '", context.substr(0, 60), "'")));
}

}  // namespace treefold::check
