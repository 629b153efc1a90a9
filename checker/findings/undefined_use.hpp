// What the two findings about undefined values share: saying what became of the value.
#pragma once

#include "findings/findings.hpp"

namespace treefold::check {

// A finding at the origin, whose text goes on from `what`, with notes of where the value went.
Finding describe_use(const Machine& machine, const Origin& origin, const Use& use, std::string_view what);

}  // namespace treefold::check
