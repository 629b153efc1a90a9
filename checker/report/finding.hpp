// What a check found, as data. The stand-in runtime and the reader of Oclgrind's log both make these.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace treefold::check {

enum class Kind {
  race,
  shuffle_source,
  mask_mismatch,
  divergent_barrier,
  uninitialized_read,
  out_of_bounds,
  unchecked_launch,
  order_dependent,
  deadlock,
  failed_assertion
};

// As users see it: "shuffle-source".
std::string_view name_of(Kind kind);

enum class Severity { error, warning };

struct Place {
  std::string file;
  int line = 0;
  auto operator<=>(const Place&) const = default;
};

// A call stack, innermost first. It may begin in the toolkit's headers, and is empty without line tables.
struct Trace {
  std::vector<Place> places{};
  // For host code, or a kernel's launch: return addresses, relative to where the program was loaded. The
  // command looks them up.
  std::vector<std::uint64_t> addresses{};
};

struct Note {
  Trace where;
  std::string text;
};

struct Finding {
  Kind kind{};
  Severity severity = Severity::error;
  Trace where{};
  std::string what{};         // with the threads and addresses of one occurrence
  std::vector<Note> notes{};  // for a race, the first is the other access
  std::string advice{};       // one sentence: why it is wrong, and how to mend it
  std::string kernel{};       // demangled
  std::int64_t count = 1;
  int breadth = 0;  // of those at one place the broadest is shown, since its advice covers the rest
};

}  // namespace treefold::check
