// Digests of a GPU's results, which let a machine without one compare with them.
#pragma once

#include <map>
#include <string>

#include "samples.hpp"

namespace treefold::check::test {

using Digests = std::map<std::string, std::string>;  // by the form's name

std::string digest_of(const Columns& results);

// Those in digests.txt, beside this file.
Digests recorded_digests();
void write_digests(const std::string& path, const std::string& gpu_name, const Digests& digests);

}  // namespace treefold::check::test
