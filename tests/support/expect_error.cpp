#include "support/expect_error.hpp"

#include <algorithm>

#include "support/report.hpp"

namespace treefold::test {

void expect_error(ErrorKind kind, const std::vector<std::string>& phrases,
                  const std::function<void()>& action) {
  const auto text_of = [](ErrorKind which) {
    return "an error of kind " + std::to_string(static_cast<int>(which));
  };
  std::string wanted = "expected " + text_of(kind) + " that says";
  for (const std::string& phrase : phrases) wanted += " '" + phrase + "'";
  try {
    action();
    report_failure(wanted, "but nothing was thrown");
  } catch (const Error& error) {
    const std::string message = error.what();
    const auto said = [&](const std::string& phrase) { return message.find(phrase) != std::string::npos; };
    if (error.kind() != kind || !std::ranges::all_of(phrases, said))
      report_failure(wanted, "but got " + text_of(error.kind()) + ": " + message);
  }
}

void expect_message(ErrorKind kind, const std::string& message, const std::function<void()>& action) {
  expect_error(kind, {'<' + message + '>'}, [&] {
    try {
      action();
    } catch (const Error& error) {
      throw Error(error.kind(), '<' + std::string(error.what()) + '>');
    }
  });
}

}  // namespace treefold::test
