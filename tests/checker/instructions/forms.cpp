#include "forms.hpp"

#include <algorithm>
#include <sstream>

namespace treefold::check::test {
namespace {

void expand_choices(const std::string& pattern, std::vector<std::string>& lines) {
  const std::size_t open = pattern.find('{');
  if (open == std::string::npos) return lines.push_back(pattern);
  const std::size_t close = pattern.find('}', open);
  std::istringstream choices(pattern.substr(open + 1, close - open - 1) + ',');
  for (std::string choice; std::getline(choices, choice, ',');) {
    expand_choices(std::string(pattern).replace(open, close - open + 1, choice), lines);
  }
}

Operand parse_operand(const std::string& word, const Mnemonic& mnemonic) {
  if (word == "A" || word == "B") return {mnemonic.type(word == "B" ? 1 : 0)};
  if (word == "position") return {Type::u32, Operand::Kind::bit_position};
  if (word == "carry") return {Type::pred, Operand::Kind::carry};
  if (const Type type = type_named(word); type != Type::none) return {type};
  return {Type::b32, Operand::Kind::constant, std::stoull(word, nullptr, 0)};
}

Form parse_form(const std::string& line) {
  Form form;
  std::istringstream words(line);
  words >> form.mnemonic;
  form.name = line;
  std::vector<Operand>* side = &form.outputs;
  for (std::string word; words >> word;) {
    if (word == "=") {
      side = &form.inputs;
    } else {
      side->push_back(parse_operand(word, Mnemonic(form.mnemonic)));
    }
  }
  return form;
}

int count_in_text(const std::vector<Operand>& operands) {
  return static_cast<int>(std::ssize(operands) -
                          std::ranges::count(operands, Operand::Kind::carry, &Operand::kind));
}

}  // namespace

bool Form::is_approximate() const { return Mnemonic(mnemonic).take_one_of({"approx", "full"}) >= 0; }

std::optional<Computation> Form::find() const {
  return find_computation(Mnemonic(mnemonic), count_in_text(outputs), count_in_text(inputs));
}

std::vector<Form> expand_forms(const std::string& table) {
  std::vector<std::string> lines;
  std::istringstream patterns(table);
  for (std::string pattern; std::getline(patterns, pattern);) {
    if (!pattern.empty()) expand_choices(pattern, lines);
  }
  std::vector<Form> forms(lines.size());
  std::ranges::transform(lines, forms.begin(), parse_form);
  return forms;
}

}  // namespace treefold::check::test
