// Threads that read a schedule's chunks, and copy them to the device, ahead of the work.
#pragma once

#include <thread>
#include <vector>

#include "streaming/ring.hpp"
#include "streaming/schedule.hpp"
#include "streaming/stored_array.hpp"

namespace treefold::cli {

class Reader {
 public:
  Reader(const StoredArray& array, const Schedule& schedule, const Executor& executor, int threads,
         Alarm& alarm);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() { alarm_.dismiss(); }

  // The next chunk, on the executor's device. It lasts until `release`.
  AnyView next();
  void release() { ring_.emptied(); }

 private:
  void read_share(const StoredArray& array, const Schedule& schedule, int thread, int threads);

  Layout layout_;
  Alarm& alarm_;
  Ring ring_;
  std::vector<std::jthread> threads_;
};

}  // namespace treefold::cli
