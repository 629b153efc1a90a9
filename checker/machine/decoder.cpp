#include "machine/decoder.hpp"

#include <algorithm>
#include <charconv>

#include "machine/instructions/families.hpp"
#include "machine/layout.hpp"
#include "machine/packing.hpp"
#include "machine/stack.hpp"
#include "machine/uses.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

using Form = Operand::Form;

constexpr std::int64_t most_parameter_bytes = 32768;

std::int64_t rounded_up(std::int64_t bytes, std::int64_t step) { return (bytes + step - 1) / step * step; }

bool declares(const Variable& family, std::string_view name) {
  if (!name.starts_with(family.name)) return false;
  std::int64_t number = 0;
  const auto [end, error] =
      std::from_chars(name.data() + family.name.size(), name.data() + name.size(), number);
  return error == std::errc{} && end == name.data() + name.size() && number < family.numbered;
}

}  // namespace

void Op::add_input(Slot slot) {
  if (inputs == in.size()) throw UnknownPtx("it has too many operands");
  in[inputs++] = slot;
}

void Op::add_output(Slot slot) {
  if (outputs == out.size()) throw UnknownPtx("it has too many results");
  out[outputs++] = slot;
}

Routine decode(Module& module, const Function& function) { return Decoder(module, function).decode(); }

Decoder::Decoder(Module& module, const Function& function)
    : module_(module),
      body_(parse_body(function.body)),
      scopes_(1),
      labels_of_scope_(body_.statements.size()) {
  routine_.module = &module;
  routine_.function = &function;
  routine_.formals = {declare_formals(function.parameters), declare_formals(function.results)};
  std::vector<std::size_t> open;
  for (std::size_t index = 0; index < body_.statements.size(); ++index) {
    const Statement& statement = body_.statements[index];
    if (std::holds_alternative<ScopeStart>(statement)) open.push_back(index);
    if (open.empty()) throw UnknownPtx("the braces do not match");
    if (std::holds_alternative<ScopeEnd>(statement)) open.pop_back();
    if (const auto* label = std::get_if<Label>(&statement)) labels_of_scope_[open.back()].push_back(label);
  }
}

Routine Decoder::decode() && {
  for (std::size_t index = 0; index < body_.statements.size(); ++index) {
    const Statement& statement = body_.statements[index];
    if (const auto* instruction = std::get_if<Instruction>(&statement)) {
      decode(*instruction);
    } else if (const auto* variable = std::get_if<Variable>(&statement)) {
      declare(*variable);
    } else if (const auto* label = std::get_if<Label>(&statement)) {
      const Symbol symbol = resolve(label->name);
      if (symbol.kind != Symbol::Kind::label) throw UnknownPtx(join(label->name, " is declared twice"));
      label_positions_[static_cast<std::size_t>(symbol.value)] = static_cast<int>(routine_.code.size());
    } else if (std::holds_alternative<ScopeStart>(statement)) {
      open_scope(index);
    } else {
      scopes_.pop_back();
    }
  }
  decode(Instruction{.mnemonic = "ret"});
  for (Op& op : routine_.code)
    for (int& target : op.targets) target = label_positions_[static_cast<std::size_t>(target)];
  routine_.locations = std::move(body_.locations);
  lay_out(routine_);
  mark_reads(routine_);
  find_loop_state(routine_);
  mark_copying_stores(routine_);
  share_registers(routine_);
  if (module_.syntax().debug) find_unset_registers(routine_);
  return std::move(routine_);
}

// A label can be used before it is reached.
void Decoder::open_scope(std::size_t statement) {
  Names& names = scopes_.emplace_back();
  for (const Label* label : labels_of_scope_[statement]) {
    names.symbols[label->name] = {Symbol::Kind::label, static_cast<std::int64_t>(labels_.size())};
    labels_.push_back(label);
    label_positions_.push_back(0);
  }
}

Decoder::Symbol Decoder::new_register(Type type) {
  const Symbol symbol = {Symbol::Kind::reg, temporary(), bytes_of(type), type};
  if (type == Type::b128) temporary();
  return symbol;
}

void Decoder::declare(const Variable& variable) {
  Names& names = scopes_.back();
  if (variable.space == Space::reg) {
    if (variable.numbered > 0) return names.numbered.push_back(&variable);
    names.symbols[variable.name] = new_register(variable.type);
  } else if (variable.space == Space::local || variable.space == Space::param) {
    const std::int64_t offset =
        rounded_up(routine_.frame_bytes, std::max<std::int64_t>(variable.alignment, Stack::chunk));
    routine_.frame_bytes = rounded_up(offset + variable.bytes, Stack::chunk);
    if (routine_.frame_bytes > Stack::most_bytes) throw UnknownPtx("a function's frame is too large");
    names.symbols[variable.name] = {Symbol::Kind::frame, offset, variable.bytes};
    if (variable.space == Space::local && module_.syntax().debug)
      routine_.unset_memory.push_back({offset, variable.bytes});
  } else {
    names.symbols[variable.name] = {Symbol::Kind::absolute,
                                    static_cast<std::int64_t>(module_.address_of(variable))};
  }
}

std::vector<Piece> Decoder::declare_formals(const std::vector<Variable>& formals) {
  std::vector<Piece> pieces;
  for (const Variable& formal : formals) {
    if (formal.space != Space::param) throw UnknownPtx("a function takes its parameters in registers");
    if (routine_.function->is_kernel) {
      const std::int64_t end = pieces.empty() ? 0 : pieces.back().offset + pieces.back().bytes;
      pieces.push_back({rounded_up(end, formal.alignment), formal.bytes});
      if (pieces.back().offset + formal.bytes > most_parameter_bytes)
        throw UnknownPtx("a kernel's parameters are too large");
      scopes_.back().symbols[formal.name] = {
          Symbol::Kind::absolute, static_cast<std::int64_t>(parameter_window) + pieces.back().offset};
    } else {
      declare(formal);
      pieces.push_back({resolve(formal.name).value, formal.bytes});
    }
  }
  return pieces;
}

const Decoder::Symbol* Decoder::find(std::string_view name) {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (const auto found = scope->symbols.find(name); found != scope->symbols.end()) return &found->second;
    for (const Variable* family : scope->numbered)
      if (declares(*family, name)) return &(scope->symbols[name] = new_register(family->type));
  }
  return nullptr;
}

Decoder::Symbol Decoder::resolve(std::string_view name) {
  Symbol symbol{};
  if (const Symbol* own = find(name)) {
    symbol = *own;
  } else if (const auto address = module_.address_of(name)) {
    symbol = {Symbol::Kind::absolute, static_cast<std::int64_t>(*address)};
  } else {
    throw UnknownPtx(join("it uses ", name, ", which the program does not define"));
  }
  if (symbol.kind != Symbol::Kind::absolute) return symbol;
  const auto address = static_cast<std::uint64_t>(symbol.value);
  if (is_in(function_window, address))
    routine_.functions.push_back(static_cast<int>(address - function_window));
  if (address >= static_shared_start && is_in(0, address))
    routine_.shared.push_back(static_cast<std::uint32_t>(address));
  return symbol;
}

void Decoder::decode(const Instruction& instruction) {
  instruction_ = &instruction;
  mnemonic_ = Mnemonic(instruction.mnemonic);
  blank_ = {.location = instruction.location};
  if (!instruction.guard.empty()) {
    blank_.guard = input({.name = instruction.guard}, Type::pred);
    blank_.guard_negated = instruction.guard_negated;
  }
  const std::size_t start = routine_.code.size();
  Op op;
  try {
    if (!instruction.legible) refuse();
    decode_instruction(*this, op);
    if (!mnemonic_.all_taken()) refuse();
  } catch (const UnknownPtx& error) {
    routine_.code.resize(start);
    op = unknown_instruction(static_cast<int>(routine_.unknown.size()));
    routine_.unknown.push_back(
        join("the instruction ", instruction.mnemonic, " cannot be run: ", error.what()));
  }
  if (op.execute != nullptr) emit(std::move(op));
}

void Decoder::emit(Op op) {
  op.guard = blank_.guard;
  op.guard_negated = blank_.guard_negated;
  op.location = blank_.location;
  routine_.code.push_back(std::move(op));
}

const Operand& Decoder::operand(std::size_t index) const {
  if (index >= operand_count()) refuse();
  return instruction_->operands[index];
}

void Decoder::refuse() const { throw UnknownPtx("the checker does not know it"); }

Slot Decoder::constant(std::uint64_t bits) {
  const auto [entry, is_new] = constants_.try_emplace(bits, ~static_cast<Slot>(routine_.constants.size()));
  if (is_new) routine_.constants.emplace_back().fill(bits);
  return entry->second;
}

Slot Decoder::computed(std::string_view mnemonic, std::initializer_list<Slot> inputs) {
  const Slot result = temporary();
  emit(computing(mnemonic, result, inputs));
  return result;
}

Slot Decoder::input(const Operand& operand, Type type) {
  if (operand.form == Form::address || operand.form == Form::list) refuse();
  if (operand.form != Form::name) return constant(bits_as(operand, type));
  if (find(operand.name) == nullptr) {
    if (auto op = special_register(operand.name)) {
      op->add_output(temporary());
      emit(*op);
      return op->out[0];
    }
  }
  const Symbol symbol = resolve(operand.name);
  const std::uint64_t address = static_cast<std::uint64_t>(symbol.value) + operand.value;
  if (symbol.kind == Symbol::Kind::absolute) return constant(address);
  if (symbol.kind == Symbol::Kind::frame) return computed("add.u64", {frame_slot, constant(address)});
  if (symbol.kind != Symbol::Kind::reg) refuse();
  const auto slot = static_cast<Slot>(symbol.value);
  if (operand.value != 0) return computed("add.u64", {slot, constant(operand.value)});
  return operand.negated ? computed("not.pred", {slot}) : slot;
}

Type Decoder::register_type(const Operand& operand) {
  const Symbol* symbol = operand.form == Form::name && operand.value == 0 ? find(operand.name) : nullptr;
  return symbol != nullptr ? symbol->type : Type::none;
}

int Decoder::width_of(const Operand& operand) {
  if (operand.form == Form::list) return static_cast<int>(operand.parts.size());
  return register_type(operand) == Type::b128 && !operand.negated ? 2 : 1;
}

void Decoder::add_inputs(Op& op, const Operand& operand, Type type) {
  if (operand.form == Form::list) {
    for (const Operand& part : operand.parts) op.add_input(input(part, type));
  } else {
    const Slot slot = input(operand, type);
    for (int k = 0; k < width_of(operand); ++k) op.add_input(slot + k);
  }
}

void Decoder::add_outputs(Op& op, const Operand& operand) {
  for (const Operand& part : operand.parts) add_outputs(op, part);
  if (operand.form == Form::list) return;
  if (operand.form != Form::name) refuse();
  if (operand.name == "_") return op.add_output(temporary());
  const Symbol symbol = resolve(operand.name);
  if (symbol.kind != Symbol::Kind::reg) refuse();
  for (int k = 0; k < width_of(operand); ++k) op.add_output(static_cast<Slot>(symbol.value) + k);
}

std::uint64_t Decoder::add_address(Op& op, const Operand& operand) {
  if (operand.form != Form::address) refuse();
  const Symbol symbol = operand.name.empty() ? Symbol{Symbol::Kind::absolute, 0} : resolve(operand.name);
  const auto value = static_cast<std::uint64_t>(symbol.value);
  if (symbol.kind == Symbol::Kind::reg) {
    op.add_input(static_cast<Slot>(symbol.value));
    return operand.value;
  }
  op.add_input(symbol.kind == Symbol::Kind::frame ? frame_slot : constant(0));
  const bool widens = op.form.space == Space::generic && value != 0 &&
                      symbol.kind == Symbol::Kind::absolute && is_in(0, value);
  return value + operand.value + (widens ? shared_window : 0);
}

void Decoder::add_targets(Op& op, const Operand& label) {
  const auto number_of = [&](std::string_view name) {
    const Symbol symbol = resolve(name);
    if (symbol.kind != Symbol::Kind::label) refuse();
    return static_cast<int>(symbol.value);
  };
  const int number = number_of(label.name);
  const auto& table = labels_[static_cast<std::size_t>(number)]->targets;
  if (table.empty()) op.targets.push_back(number);
  for (const std::string_view name : table) op.targets.push_back(number_of(name));
}

Piece Decoder::piece_of(const Operand& parameter) {
  const Symbol symbol = resolve(parameter.name);
  if (symbol.kind != Symbol::Kind::frame) refuse();
  return {symbol.value, symbol.bytes};
}

}  // namespace treefold::check
