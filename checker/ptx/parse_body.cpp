// Reads a function's statements.
#include "ptx/declarations.hpp"
#include "ptx/operands.hpp"

namespace treefold::check {
namespace {

class BodyParser {
 public:
  explicit BodyParser(std::string_view text) : tokens_(text) {}

  Body parse() && {
    while (!tokens_.at_end()) {
      if (tokens_.accept("{")) {
        body_.statements.emplace_back(ScopeStart{});
      } else if (tokens_.accept("}")) {
        body_.statements.emplace_back(ScopeEnd{});
      } else if (tokens_.accept(".loc")) {
        parse_location();
      } else if (tokens_.accept(".pragma")) {
        tokens_.skip_past(";");
      } else if (tokens_.at_directive()) {
        for (Variable& variable : parse_variables(tokens_))
          body_.statements.emplace_back(std::move(variable));
      } else if (!tokens_.accept(";")) {
        parse_label_or_instruction();
      }
    }
    return std::move(body_);
  }

 private:
  using Position = std::array<int, 3>;  // file, line and column

  Position parse_position() {
    Position position{};
    for (int& number : position) number = static_cast<int>(parse_count(tokens_, INT32_MAX));
    return position;
  }

  // "inlined_at" names a position, and means the last location that had it.
  void parse_location() {
    const Position position = parse_position();
    int caller = -1;
    while (tokens_.accept(",")) {
      if (tokens_.accept("inlined_at")) {
        const Position call = parse_position();
        const auto known = latest_.find(call);
        caller = known != latest_.end() ? known->second : add_location(call, -1);
      } else {
        tokens_.expect("function_name");
        tokens_.name();
        parse_addend(tokens_);
      }
    }
    const int location = add_location(position, caller);
    // Line 0 is code that the compiler made up or merged, for which the line before is the best guess.
    if (position[1] != 0 || caller >= 0) location_ = location;
  }

  int add_location(const Position& position, int caller) {
    body_.locations.push_back({position[0], position[1], caller});
    return latest_[position] = static_cast<int>(body_.locations.size()) - 1;
  }

  void parse_label(std::string_view name) {
    if (tokens_.accept(".callprototype") || tokens_.accept(".calltargets")) return tokens_.skip_past(";");
    Label label = {name};
    if (tokens_.accept(".branchtargets")) {
      do label.targets.push_back(tokens_.name());
      while (tokens_.accept(","));
    }
    body_.statements.emplace_back(std::move(label));
  }

  void parse_label_or_instruction() {
    Instruction instruction = {.mnemonic = {}, .location = location_};
    if (tokens_.accept("@")) {
      instruction.guard_negated = tokens_.accept("!");
      instruction.guard = tokens_.name();
    }
    instruction.mnemonic = tokens_.name();
    if (instruction.guard.empty() && tokens_.accept(":")) return parse_label(instruction.mnemonic);
    // Operands of a kind that is not known, as a texture's, matter only if the instruction is reached.
    const Tokens start = tokens_;
    try {
      while (!tokens_.accept(";")) {
        if (!instruction.operands.empty()) tokens_.expect(",");
        instruction.operands.push_back(parse_operand(tokens_));
      }
    } catch (const UnknownPtx&) {
      tokens_ = start;
      tokens_.skip_past(";");
      instruction.operands.clear();
      instruction.legible = false;
    }
    body_.statements.emplace_back(std::move(instruction));
  }

  Tokens tokens_;
  Body body_;
  std::map<Position, int> latest_;
  int location_ = -1;
};

}  // namespace

Body parse_body(std::string_view text) { return BodyParser(text).parse(); }

}  // namespace treefold::check
