// Splits PTX into words, strings and marks.
#pragma once

#include <string>
#include <string_view>

namespace treefold::check {

class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { advance(); }

  // Empty at the end. A word keeps its dots, unless it begins with one: ".reg.b32" is two.
  [[nodiscard]] std::string_view peek() const { return token_; }
  [[nodiscard]] bool at_end() const { return token_.empty(); }
  [[nodiscard]] bool at_name() const;
  [[nodiscard]] bool at_number() const;
  [[nodiscard]] bool at_directive() const { return token_.starts_with('.'); }

  // These throw UnknownPtx if something else is there.
  std::string_view next();
  std::string_view name();
  std::string string();
  void expect(std::string_view token);

  bool accept(std::string_view token);
  void skip_past(std::string_view token);
  // From the brace that is next to its match.
  std::string_view skip_braces();

  [[noreturn]] void fail(std::string_view expected) const;

 private:
  void advance();

  std::string_view token_;
  std::string_view rest_;
};

}  // namespace treefold::check
