// Reads all of a module but its functions' bodies.
#include <charconv>

#include "ptx/declarations.hpp"
#include "ptx/operands.hpp"

namespace treefold::check {
namespace {

std::vector<Variable> parse_parameters(Tokens& tokens) {
  std::vector<Variable> parameters;
  if (!tokens.accept("(")) return parameters;
  while (!tokens.accept(")")) {
    if (!parameters.empty()) tokens.expect(",");
    parameters.push_back(parse_parameter(tokens));
  }
  return parameters;
}

void parse_function_directive(Tokens& tokens, Function& function) {
  const std::string_view directive = tokens.next();
  if (directive == ".pragma") return tokens.skip_past(";");
  std::array<std::int64_t, 3> extent = {1, 1, 1};
  for (std::int64_t& number : extent) {
    if (!tokens.at_number()) break;
    number = parse_count(tokens, 1 << 20);
    tokens.accept(",");
  }
  if (directive == ".maxntid") function.most_threads = extent[0] * extent[1] * extent[2];
  if (directive == ".reqntid") function.required_block = extent;
  if (directive == ".reqnctapercluster") function.needs_cluster = extent[0] * extent[1] * extent[2] > 1;
}

void parse_function(Tokens& tokens, ModuleSyntax& module) {
  Function function = {.name = {}, .is_kernel = tokens.next() == ".entry"};
  function.results = parse_parameters(tokens);
  function.name = tokens.name();
  function.parameters = parse_parameters(tokens);
  while (tokens.at_directive()) parse_function_directive(tokens, function);
  if (tokens.accept(";")) return;
  function.body = tokens.skip_braces();
  const std::string_view name = function.name;
  module.functions.insert_or_assign(name, std::move(function));
}

void parse_target(Tokens& tokens, ModuleSyntax& module) {
  do {
    const std::string_view word = tokens.name();
    module.debug |= word == "debug";
    if (word.starts_with("sm_"))
      std::from_chars(word.data() + 3, word.data() + word.size(), module.architecture);
  } while (tokens.accept(","));
}

void parse_file(Tokens& tokens, ModuleSyntax& module) {
  const auto number = static_cast<int>(parse_count(tokens, INT32_MAX));
  module.files[number] = tokens.string();
  while (tokens.accept(",")) tokens.next();  // its time and size
}

void parse_alias(Tokens& tokens, ModuleSyntax& module) {
  const std::string_view alias = tokens.name();
  tokens.expect(",");
  if (const auto target = module.functions.find(tokens.name()); target != module.functions.end())
    module.functions.emplace(alias, target->second);
  tokens.expect(";");
}

void parse_definition(Tokens& tokens, ModuleSyntax& module) {
  const bool external = tokens.accept(".extern");
  while (tokens.accept(".visible") || tokens.accept(".weak") || tokens.accept(".common")) {
  }
  if (tokens.peek() == ".entry" || tokens.peek() == ".func") return parse_function(tokens, module);
  for (Variable& variable : parse_variables(tokens)) {
    variable.external = external;
    const std::string_view name = variable.name;
    module.variables.insert_or_assign(name, std::move(variable));
  }
}

}  // namespace

ModuleSyntax parse_module(std::string_view text) {
  ModuleSyntax module;
  for (Tokens tokens(text); !tokens.at_end();) {
    if (tokens.accept(".version")) {
      tokens.next();
    } else if (tokens.accept(".address_size")) {
      tokens.expect("64");
    } else if (tokens.accept(".target")) {
      parse_target(tokens, module);
    } else if (tokens.accept(".file")) {
      parse_file(tokens, module);
    } else if (tokens.accept(".section")) {
      tokens.next();
      tokens.skip_braces();
    } else if (tokens.accept(".pragma")) {
      tokens.skip_past(";");
    } else if (tokens.accept(".alias")) {
      parse_alias(tokens, module);
    } else {
      parse_definition(tokens, module);
    }
  }
  return module;
}

}  // namespace treefold::check
