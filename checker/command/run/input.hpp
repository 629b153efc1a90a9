// Our standard input, given to each run of the program from the same beginning.
#pragma once

#include <poll.h>
#include <sys/types.h>

#include <string>

#include "command/system/descriptor.hpp"

namespace treefold::check {

// A file is rewound. A pipe or a terminal is forwarded and recorded, only as fast as the program takes it:
// its end may never come.
class Input {
 public:
  enum class Runs { one, several };
  explicit Input(Runs runs);

  // Returns what the program is to read.
  int begin_run();
  // What `forward` is waiting for.
  pollfd wanted() const;
  // Does not block.
  void forward();

 private:
  off_t file_start_;  // negative if the input is no file
  bool is_recorded_;
  std::string record_;
  bool has_ended_ = false;
  Conduit conduit_;
  std::size_t forwarded_ = 0;
};

}  // namespace treefold::check
