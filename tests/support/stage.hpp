// The arrays of one call, placed on the executor's device and watched.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "support/coefficient.hpp"
#include "support/placed_array.hpp"
#include "treefold/axpby.hpp"

namespace treefold::test {

// The view of an empty array has a null pointer.
class Stage {
 public:
  // `subject` opens each report of a failure.
  Stage(const Executor& executor, std::string subject, Margins margins = Margins::guarded);

  AnyView input(const std::string& name, const Array& values, const Layout& layout = {});
  // With every byte 0xa5.
  AnyView output(const std::string& name, DType type, const Dims& shape, const Layout& layout = {});
  AnyView input_and_output(const std::string& name, const Array& values, const Layout& layout = {});
  Factor factor(const std::string& name, const Coefficient& factor);

  // Calls `queue`, waits, and reports any changed input or stray write. An error is thrown on only then.
  void run(const std::function<void()>& queue) const;

  // What an input held before the call, which differs from what was given if its strides repeat elements.
  [[nodiscard]] Array placed(const std::string& name) const { return arrays_.at(name).array.placed_values(); }
  [[nodiscard]] Array fetch(const std::string& name) const { return arrays_.at(name).array.fetch().values; }
  void expect(const std::string& name, const Array& expected) const;

 private:
  struct Entry {
    PlacedArray array;
    bool is_output;
  };

  AnyView add(const std::string& name, PlacedArray array, bool is_output);
  void check_untouched() const;

  Executor executor_;
  std::string subject_;
  Margins margins_;
  std::map<std::string, Entry> arrays_;
};

// Reports an error from `action` as a failure of `subject`.
void expect_no_error(const std::string& subject, const std::function<void()>& action);

}  // namespace treefold::test
