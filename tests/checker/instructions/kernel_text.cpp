#include "kernel_text.hpp"

#include <sstream>

namespace treefold::check::test {
namespace {

constexpr const char* prologue = R"((.param .u64 columns) {
  .reg .b32 block, blocks, threads, thread, word;
  .reg .b64 address, stride;
  ld.param.u64 address, [columns];
  mov.u32 block, %ctaid.x;
  mov.u32 blocks, %nctaid.x;
  mov.u32 threads, %ntid.x;
  mov.u32 thread, %tid.x;
  mad.lo.u32 thread, block, threads, thread;
  mad.wide.u32 address, thread, 8, address;
  mul.lo.u32 threads, blocks, threads;
  mul.wide.u32 stride, threads, 8;
)";

constexpr const char* next_column = "  add.u64 address, address, stride;\n";

bool is_register(const Operand& operand) {
  return operand.kind != Operand::Kind::carry && operand.kind != Operand::Kind::constant;
}

void declare(std::ostream& text, const std::vector<Operand>& operands, const char* prefix) {
  for (std::size_t index = 0; index < operands.size(); ++index) {
    if (!is_register(operands[index])) continue;
    const int bits = bits_of(operands[index].type);
    text << "  .reg ." << (bits == 1 ? "pred" : 'b' + std::to_string(bits)) << ' ' << prefix << index
         << ";\n";
  }
}

void load(std::ostream& text, const Operand& input, std::size_t index) {
  if (input.type == Type::pred) {
    text << "  ld.global.b32 word, [address];\n  and.b32 word, word, 1;\n";
    if (input.kind == Operand::Kind::carry) {
      text << "  add.cc.u32 word, word, 0xffffffff;\n";
    } else {
      text << "  setp.ne.b32 in" << index << ", word, 0;\n";
    }
  } else if (is_register(input)) {
    text << "  ld.global.b" << bits_of(input.type) << " in" << index << ", [address];\n";
  }
  text << next_column;
}

void store(std::ostream& text, const Operand& output, std::size_t index) {
  if (output.type == Type::pred) {
    if (output.kind == Operand::Kind::carry) {
      text << "  addc.u32 word, 0, 0;\n";
    } else {
      text << "  selp.b32 word, 1, 0, out" << index << ";\n";
    }
    text << "  st.global.b32 [address], word;\n";
  } else {
    text << "  st.global.b" << bits_of(output.type) << " [address], out" << index << ";\n";
  }
  text << next_column;
}

std::string operand_list(const Form& form, const std::vector<Operand>& operands, const std::string& prefix) {
  const bool is_predicate_pair = prefix == "out" && form.mnemonic.starts_with("setp");
  std::string list;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const Operand& operand = operands[index];
    if (operand.kind == Operand::Kind::carry) continue;
    if (index > 0) list += is_predicate_pair ? "|" : ", ";
    list += is_register(operand) ? prefix + std::to_string(index) : std::to_string(operand.constant);
  }
  return form.mnemonic.starts_with("mov") && operands.size() > 1 ? '{' + list + '}' : list;
}

}  // namespace

std::string module_text(std::span<const Form> forms) {
  std::ostringstream text;
  text << ".version 8.1\n.target sm_90\n.address_size 64\n";
  for (std::size_t number = 0; number < forms.size(); ++number) {
    const Form& form = forms[number];
    text << ".visible .entry form_" << number << prologue;
    declare(text, form.inputs, "in");
    declare(text, form.outputs, "out");
    for (std::size_t index = 0; index < form.inputs.size(); ++index) load(text, form.inputs[index], index);
    text << "  " << form.mnemonic << ' ' << operand_list(form, form.outputs, "out") << ", "
         << operand_list(form, form.inputs, "in") << ";\n";
    for (std::size_t index = 0; index < form.outputs.size(); ++index) store(text, form.outputs[index], index);
    text << "  ret;\n}\n";
  }
  return text.str();
}

}  // namespace treefold::check::test
