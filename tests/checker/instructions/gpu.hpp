// Runs forms on a GPU. The driver is opened at run time and compiles the PTX, so no toolkit is needed.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "samples.hpp"

namespace treefold::check::test {

// The first GPU's name, if it can run code for sm_90.
std::optional<std::string> usable_gpu();

// Hands each form's results for `samples_for` to `receive`, in order. Throws if the driver fails.
void run_on_gpu(std::span<const Form> forms, const std::function<void(const Form&, const Columns&)>& receive);

}  // namespace treefold::check::test
