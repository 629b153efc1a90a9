// Lets other Python threads run for a scope.
#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

namespace treefold::python {

class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

  // Once Python is exiting, it ends a daemon thread that asks for the GIL by unwinding it, which from a
  // destructor would abort the process. So the thread stays here instead, as it does by itself from
  // Python 3.14 on.
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      for (;;) pause();
    }
  }

 private:
  PyThreadState* state_;
};

}  // namespace treefold::python
