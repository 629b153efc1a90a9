// Turns a function's statements into ops. Each family of instructions decodes its own, with this class's
// help.
#pragma once

#include <unordered_map>

#include "machine/module.hpp"

namespace treefold::check {

// Throws UnknownPtx if the body is malformed. An instruction that is merely unknown stops the run if it is
// reached.
Routine decode(Module& module, const Function& function);

// Its functions throw UnknownPtx.
class Decoder {
 public:
  Decoder(Module& module, const Function& function);
  Routine decode() &&;

  // Of the instruction at hand.
  Mnemonic& mnemonic() { return mnemonic_; }
  [[nodiscard]] std::size_t operand_count() const { return instruction_->operands.size(); }
  [[nodiscard]] const Operand& operand(std::size_t index) const;
  [[noreturn]] void refuse() const;

  // A list, or a register of 128 bits, gives several.
  void add_inputs(Op& op, const Operand& operand, Type type);
  void add_outputs(Op& op, const Operand& operand);
  // How many that would be.
  int width_of(const Operand& operand);
  // Type::none unless it is a register.
  Type register_type(const Operand& operand);
  // Returns what is to be added to it.
  std::uint64_t add_address(Op& op, const Operand& operand);
  // Branches go to labels' numbers until the code is laid out.
  void add_targets(Op& op, const Operand& label);
  Piece piece_of(const Operand& parameter);

  Slot constant(std::uint64_t bits);
  Slot temporary() { return routine_.registers++; }
  [[nodiscard]] Slot carry() const { return carry_; }
  // Before the instruction's own op, under the same guard.
  void emit(Op op);
  Routine& routine() { return routine_; }

 private:
  struct Symbol {
    enum class Kind { reg, frame, absolute, label };
    Kind kind;
    std::int64_t value;  // a slot, an offset, an address or a label's number
    std::int64_t bytes = 0;
    Type type = Type::none;
  };
  struct Names {
    std::unordered_map<std::string_view, Symbol> symbols;
    std::vector<const Variable*> numbered;  // whose registers get slots as they are used
  };

  void open_scope(std::size_t statement);
  void declare(const Variable& variable);
  std::vector<Piece> declare_formals(const std::vector<Variable>& formals);
  Symbol new_register(Type type);
  const Symbol* find(std::string_view name);
  Symbol resolve(std::string_view name);
  Slot input(const Operand& operand, Type type);
  Slot computed(std::string_view mnemonic, std::initializer_list<Slot> inputs);
  void decode(const Instruction& instruction);

  Module& module_;
  Body body_;
  Routine routine_;
  Slot carry_ = temporary();
  std::vector<Names> scopes_;
  std::vector<std::vector<const Label*>> labels_of_scope_;  // by the statement that opens it
  std::vector<const Label*> labels_;
  std::vector<int> label_positions_;
  std::unordered_map<std::uint64_t, Slot> constants_;
  const Instruction* instruction_ = nullptr;
  Mnemonic mnemonic_{""};
  Op blank_;  // with the instruction's guard and location
};

}  // namespace treefold::check
