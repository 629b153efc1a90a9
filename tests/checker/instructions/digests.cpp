#include "digests.hpp"

#include <fstream>
#include <iomanip>
#include <sstream>
#include <stdexcept>

namespace treefold::check::test {

std::string digest_of(const Columns& results) {
  std::uint64_t state = 0;
  for (const Column& column : results) {
    for (const std::uint64_t word : column) {
      state = (state + word + 1) * 0x9e3779b97f4a7c15;
      state ^= state >> 29;
    }
  }
  std::ostringstream text;
  text << std::hex << std::setw(8) << std::setfill('0') << (state >> 32);
  return text.str();
}

Digests recorded_digests() {
  std::ifstream file(TREEFOLD_DIGESTS);
  if (!file) throw std::runtime_error("cannot read " TREEFOLD_DIGESTS);
  Digests digests;
  for (std::string digest, name; file >> digest >> std::ws && std::getline(file, name);) {
    if (digest != "#") digests[name] = digest;
  }
  return digests;
}

void write_digests(const std::string& path, const std::string& gpu_name, const Digests& digests) {
  std::ofstream file(path);
  file << "# Digests of the results of an " << gpu_name << ". To record them again, run\n"
       << "# treefold_check_instructions on a GPU with TREEFOLD_RECORD_DIGESTS set to this file's path.\n";
  for (const auto& [name, digest] : digests) file << digest << ' ' << name << '\n';
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace treefold::check::test
