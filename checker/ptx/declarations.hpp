// Reads the declarations of variables, registers and parameters.
#pragma once

#include <optional>

#include "ptx/syntax.hpp"
#include "ptx/tokens.hpp"

namespace treefold::check {

// Of ".shared" and the like.
std::optional<Space> space_declared_by(std::string_view directive);

// Both begin at the space. A parameter has one name, and no semicolon.
std::vector<Variable> parse_variables(Tokens& tokens);
Variable parse_parameter(Tokens& tokens);

}  // namespace treefold::check
