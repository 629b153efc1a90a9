#include "machine/module.hpp"

#include <algorithm>
#include <set>

#include "machine/decoder.hpp"
#include "report/channel.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

constexpr std::int64_t shared_gap = 1 << 16;
constexpr std::int64_t most_shared_bytes = 1 << 20;

// "'cell'" for "sum(int*)::cell". The optimiser splits a small structure or array into "cell_$_0" and so on.
std::string quoted_name(std::string_view symbol) {
  const std::size_t split = symbol.find("_$_");
  const std::string name = demangled(std::string(symbol.substr(0, split)));
  const std::size_t colons = name.rfind("::");
  return join("'", colons == std::string::npos ? name : name.substr(colons + 2), "'",
              split == std::string_view::npos ? "" : " (one member of it)");
}

}  // namespace

Region& Module::place(const Variable& variable) {
  Storage storage = variable.managed ? Storage::managed : Storage::device;
  if (variable.space == Space::constant) storage = Storage::constant;
  Region& region =
      all_.memory_.allocate({storage, "the variable " + quoted_name(variable.name), variable.bytes});
  region.define(0, variable.bytes);
  std::ranges::copy(variable.initial, region.data());
  return region;
}

std::uint64_t Module::address_of(const Variable& variable) {
  if (const auto known = addresses_.find(variable.name.data()); known != addresses_.end())
    return known->second;
  if (variable.space == Space::shared) {
    if (variable.external || variable.bytes == 0) return dynamic_shared_start;
    if (variable.bytes > most_shared_bytes || all_.next_shared_ > INT32_MAX)
      throw UnknownPtx("there is too much shared memory");
    const std::uint32_t address = all_.next_shared_;
    all_.shared_[address] =
        &all_.memory_.keep({Storage::shared, "shared " + quoted_name(variable.name), variable.bytes});
    all_.next_shared_ += static_cast<std::uint32_t>((variable.bytes / shared_gap + 2) * shared_gap);
    return addresses_[variable.name.data()] = address;
  }
  Region& region = place(variable);
  addresses_[variable.name.data()] = region.base();  // first, since it may point to itself
  for (const Relocation& part : variable.relocations) {
    const auto target = address_of(part.symbol);
    if (!target) continue;  // as a pure virtual function
    region.write(static_cast<std::uint64_t>(part.offset), part.bytes,
                 (*target + part.addend) >> 8 * part.first_byte);
  }
  return region.base();
}

std::optional<std::uint64_t> Module::own_address_of(std::string_view name) {
  if (const auto found = syntax_.variables.find(name); found != syntax_.variables.end()) {
    const Variable& variable = found->second;
    if (variable.external && variable.space != Space::shared) return std::nullopt;
    return address_of(variable);
  }
  const auto found = syntax_.functions.find(name);
  if (found == syntax_.functions.end()) return std::nullopt;
  const auto [entry, is_new] =
      addresses_.try_emplace(found->first.data(), function_window + all_.functions_.size());
  if (is_new) all_.functions_.push_back({this, &found->second, nullptr});
  return entry->second;
}

std::optional<std::uint64_t> Module::address_of(std::string_view name) {
  if (const auto address = own_address_of(name)) return address;
  if (name.starts_with('%')) return std::nullopt;
  if (all_.add_the_rest) all_.add_the_rest();
  for (Module& other : all_.modules_)
    if (const auto address = other.own_address_of(name)) return address;
  return std::nullopt;
}

Region* Module::variable(std::string_view name) {
  const auto address = address_of(name);
  return address ? all_.memory_.find(*address) : nullptr;
}

const Routine& Modules::routine(std::uint64_t index) {
  if (index >= functions_.size()) throw UnknownPtx("a call through a pointer that is not to a function");
  Entry& entry = functions_[index];
  if (!entry.routine) entry.routine = std::make_unique<Routine>(decode(*entry.module, *entry.function));
  return *entry.routine;
}

std::int64_t Modules::static_shared_bytes(const Routine& kernel) {
  std::set<int> reached;
  std::set<std::uint32_t> variables;
  for (std::vector<const Routine*> pending = {&kernel}; !pending.empty();) {
    const Routine& next = *pending.back();
    pending.pop_back();
    variables.insert(next.shared.begin(), next.shared.end());
    for (const int index : next.functions)
      if (reached.insert(index).second) pending.push_back(&routine(static_cast<std::uint64_t>(index)));
  }
  std::int64_t bytes = 0;
  for (const std::uint32_t address : variables) bytes += shared_.at(address)->bytes;
  return bytes;
}

std::pair<std::uint32_t, Nameplate*> Modules::shared_variable_near(std::uint32_t address) const {
  if (shared_.empty()) return {0, nullptr};
  const auto after = shared_.upper_bound(address + static_cast<std::uint32_t>(shared_gap / 2));
  return after == shared_.begin() ? *after : *std::prev(after);
}

}  // namespace treefold::check
