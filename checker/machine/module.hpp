// The program's device code: its modules, and the symbols in them. All is loaded when it is first needed.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>

#include "machine/memory.hpp"
#include "machine/op.hpp"

namespace treefold::check {

class Modules;

class Module {
 public:
  Module(Modules& all, std::string_view text) : all_(all), syntax_(parse_module(text)) {}

  [[nodiscard]] const ModuleSyntax& syntax() const { return syntax_; }
  [[nodiscard]] Modules& all() const { return all_; }

  // A variable of global or constant memory that this module defines, or null.
  Region* variable(std::string_view name);
  // Of any variable or function that the module can name. A shared variable's is short.
  std::optional<std::uint64_t> address_of(std::string_view name);
  // Of a variable that is declared here or in a function.
  std::uint64_t address_of(const Variable& variable);

 private:
  std::optional<std::uint64_t> own_address_of(std::string_view name);
  Region& place(const Variable& variable);

  Modules& all_;
  ModuleSyntax syntax_;
  std::map<const char*, std::uint64_t> addresses_;  // by where the name is declared
};

class Modules {
 public:
  explicit Modules(Memory& memory) : memory_(memory) {}

  // The text must outlive it. Throws UnknownPtx.
  Module& add(std::string_view text) { return modules_.emplace_back(*this, text); }
  // By the index in its address. Throws UnknownPtx.
  const Routine& routine(std::uint64_t index);
  // Counting the functions that it may call.
  std::int64_t static_shared_bytes(const Routine& kernel);
  // The one that holds the short address, or else is nearest. It is null if there are none.
  [[nodiscard]] std::pair<std::uint32_t, Nameplate*> shared_variable_near(std::uint32_t address) const;

  // Called before a name is given up on, to add any modules that are still missing.
  std::function<void()> add_the_rest;

 private:
  friend Module;

  struct Entry {
    Module* module;
    const Function* function;
    std::unique_ptr<Routine> routine;
  };

  Memory& memory_;
  std::deque<Module> modules_;
  std::deque<Entry> functions_;
  std::map<std::uint32_t, Nameplate*> shared_;
  std::uint32_t next_shared_ = static_shared_start;
};

}  // namespace treefold::check
