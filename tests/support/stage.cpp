#include "support/stage.hpp"

#include <stdexcept>
#include <utility>

#include "support/report.hpp"

namespace treefold::test {

Stage::Stage(const Executor& executor, std::string subject, Margins margins)
    : executor_(executor), subject_(std::move(subject)), margins_(margins) {}

AnyView Stage::add(const std::string& name, PlacedArray array, bool is_output) {
  const auto [entry, is_new] = arrays_.emplace(name, Entry{std::move(array), is_output});
  if (!is_new) throw std::logic_error("two arrays are called " + name);
  AnyView whole = entry->second.array.view();
  if (element_count(whole.shape) == 0) {
    whole.handle = nullptr;
    whole.byte_offset = 0;
  }
  return whole;
}

AnyView Stage::input(const std::string& name, const Array& values, const Layout& layout) {
  return add(name, {executor_, values, layout, margins_}, false);
}

AnyView Stage::output(const std::string& name, DType type, const Dims& shape, const Layout& layout) {
  PlacedArray array(executor_, type, shape, layout, margins_);
  if (margins_ == Margins::exact) array.reset();  // a call may rightly leave some of it unwritten
  return add(name, std::move(array), true);
}

AnyView Stage::input_and_output(const std::string& name, const Array& values, const Layout& layout) {
  return add(name, {executor_, values, layout, margins_}, true);
}

Factor Stage::factor(const std::string& name, const Coefficient& factor) {
  const auto place = [&](const std::string& part, const Scalar& number, Coefficient::Place alone) {
    const bool on_device = factor.place == Coefficient::device || factor.place == alone;
    return on_device ? ScalarOrArray(input(part, array_of(number))) : ScalarOrArray(number);
  };
  const ScalarOrArray numerator = place(name, factor.numerator, Coefficient::numerator_on_device);
  Factor positive = numerator;
  if (const auto& denominator = factor.denominator)
    positive =
        ratio(numerator, place(name + "'s denominator", *denominator, Coefficient::denominator_on_device));
  return factor.negated ? -positive : positive;
}

void Stage::run(const std::function<void()>& queue) const {
  try {
    queue();
    executor_.wait();
  } catch (const Error&) {
    expect_no_error(subject_ + ", after its error", [&] { check_untouched(); });
    throw;
  }
  check_untouched();
}

void Stage::check_untouched() const {
  for (const auto& [name, entry] : arrays_) {
    if (const auto byte =
            entry.is_output ? entry.array.fetch().stray_write : entry.array.first_changed_byte()) {
      report_failure(subject_, (entry.is_output ? "wrote outside the elements of " : "changed ") + name +
                                   ", at byte " + std::to_string(*byte));
    }
  }
}

void Stage::expect(const std::string& name, const Array& expected) const {
  const std::string difference = describe_difference(fetch(name), expected);
  if (!difference.empty()) report_failure(subject_, name + ": " + difference);
}

void expect_no_error(const std::string& subject, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    report_failure(subject, std::string("threw: ") + error.what());
  }
}

}  // namespace treefold::test
