// The wrapper is in the toolkit's fatbinary_section.h. The rest is not documented, but nvcc --keep shows it.
#include "ptx/fat_binary.hpp"

#include <cstdint>
#include <cstring>

#include "ptx/syntax.hpp"

namespace treefold::check {
namespace {

struct Wrapper {
  std::uint32_t magic;
  std::uint32_t version;
  const char* data;
};

struct Header {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t bytes;
};

struct Entry {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t bytes;
  std::uint32_t compressed_bytes;
  std::array<std::uint32_t, 2> unused;
  std::int32_t architecture;
};

constexpr std::uint32_t wrapper_magic = 0x466243b1;
constexpr std::uint32_t header_magic = 0xba55ed50;
constexpr std::uint16_t ptx_kind = 1;

template <class Record>
Record read(const void* bytes) {
  Record record;
  std::memcpy(&record, bytes, sizeof record);
  return record;
}

bool is_better(int candidate, int chosen, int wanted) {
  return chosen > wanted ? candidate < chosen : candidate > chosen && candidate <= wanted;
}

}  // namespace

std::string_view ptx_in(const void* wrapper, int architecture) {
  const auto outer = read<Wrapper>(wrapper);
  if (outer.magic != wrapper_magic || read<Header>(outer.data).magic != header_magic)
    throw UnknownPtx("this nvcc embeds its code in a way that is not known");
  const auto header = read<Header>(outer.data);
  std::string_view rest(outer.data + header.header_bytes, header.bytes);
  std::string_view text;
  Entry chosen{};
  while (rest.size() >= sizeof(Entry)) {
    const auto entry = read<Entry>(rest.data());
    if (entry.header_bytes < sizeof(Entry) || entry.header_bytes + entry.bytes > rest.size()) break;
    if (entry.kind == ptx_kind &&
        (text.empty() || is_better(entry.architecture, chosen.architecture, architecture))) {
      chosen = entry;
      text = rest.substr(entry.header_bytes, entry.bytes);
    }
    rest.remove_prefix(entry.header_bytes + entry.bytes);
  }
  if (text.empty()) throw UnknownPtx("it was built without PTX; add a flag such as -arch=sm_90");
  if (chosen.compressed_bytes != 0) throw UnknownPtx("its PTX is compressed; build it with --no-compress");
  return text.substr(0, text.find('\0'));
}

}  // namespace treefold::check
