#include "report/channel.hpp"

#include <stdexcept>

#include <nlohmann/json.hpp>

// JSON holds only Unicode, and a file's name may be any bytes. So in a line, each byte from 0x80 up is
// written as the character with that number, and is turned back before the line's strings are used.
namespace treefold::check {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Card, architecture, threads_per_block, registers_per_block,
                                   shared_per_block, shared_per_block_opt_in, grid_x,
                                   threads_per_multiprocessor, blocks_per_multiprocessor,
                                   registers_per_multiprocessor, shared_per_multiprocessor, multiprocessors,
                                   most_multiprocessors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, card, budget, memory_limit, registers, messages)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace, places, addresses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, where, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, severity, where, what, notes, advice, kernel, count,
                                   breadth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gap, where, text, stops)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, launches, instructions, kernel, is_final)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Crash, where, text)

namespace {

std::string bytes_to_characters(const std::string& bytes) {
  std::string characters;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) characters += static_cast<char>(0xc0 | byte >> 6);
    characters += static_cast<char>(byte >= 0x80 ? byte & 0xbf : byte);
  }
  return characters;
}

// The parser has seen to it that `characters` is valid UTF-8.
std::string characters_to_bytes(const std::string& characters) {
  std::string bytes;
  for (std::size_t i = 0; i < characters.size(); ++i) {
    const unsigned char first = characters[i];
    if (first > 0xc3) throw std::runtime_error("a line of the checker's holds a character that is no byte");
    bytes += static_cast<char>(first < 0x80 ? first : first << 6 | (characters[++i] & 0x3f));
  }
  return bytes;
}

Json with_strings(const Json& value, std::string (&convert)(const std::string&)) {
  if (value.is_string()) return convert(value.get<std::string>());
  if (value.is_primitive()) return value;
  Json converted(value.type());
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (value.is_array()) converted.push_back(with_strings(*item, convert));
    if (value.is_object()) converted[convert(item.key())] = with_strings(*item, convert);
  }
  return converted;
}

std::string written(const Json& value) { return with_strings(value, bytes_to_characters).dump(); }

template <class Reader>
auto read_line(std::string_view line, Reader reader) {
  try {
    return reader(with_strings(Json::parse(line), characters_to_bytes));
  } catch (const Json::exception& error) {
    throw std::runtime_error(std::string("a line of the checker's cannot be read: ") + error.what());
  }
}

constexpr const char* key_of(const Finding&) { return "finding"; }
constexpr const char* key_of(const Gap&) { return "gap"; }
constexpr const char* key_of(const Progress&) { return "progress"; }
constexpr const char* key_of(const Crash&) { return "crash"; }

}  // namespace

std::string to_line(const Settings& settings) { return written(settings); }

std::string to_line(const Message& message) {
  Json line;
  std::visit([&](const auto& content) { line[key_of(content)] = content; }, message);
  return written(line);
}

Settings read_settings(std::string_view line) {
  return read_line(line, [](const Json& value) { return value.get<Settings>(); });
}

Message read_message(std::string_view line) {
  return read_line(line, [](const Json& value) -> Message {
    if (value.contains("progress")) return value.at("progress").get<Progress>();
    if (value.contains("gap")) return value.at("gap").get<Gap>();
    if (value.contains("crash")) return value.at("crash").get<Crash>();
    auto finding = value.at("finding").get<Finding>();
    if (name_of(finding.kind).empty())
      throw std::runtime_error("a line of the checker's has an unknown kind");
    return finding;
  });
}

}  // namespace treefold::check
