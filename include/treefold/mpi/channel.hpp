// Messages between the ranks of a communicator. This is all the MPI that the library calls, and it is
// compiled with the user's program, so it suits whichever MPI that has.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "treefold/core/message.hpp"
#include "treefold/ranks.hpp"

namespace treefold::detail {

inline void check_mpi(int status, std::string_view call) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> reason{};
  int length = 0;
  if (MPI_Error_string(status, reason.data(), &length) != MPI_SUCCESS) length = 0;
  fail(ErrorKind::device, call,
       " failed: ", std::string_view(reason.data(), static_cast<std::size_t>(length)));
}

// A duplicate, whose messages cannot meet the program's. It is made once, and freed with the original.
inline MPI_Comm own_duplicate_of(MPI_Comm communicator) {
  static const int key = [] {
    MPI_Comm_delete_attr_function* release = [](MPI_Comm, int, void* value, void*) {
      const std::unique_ptr<MPI_Comm> duplicate(static_cast<MPI_Comm*>(value));
      int finalized = 0;
      const int status = MPI_Finalized(&finalized);
      return status != MPI_SUCCESS || finalized != 0 ? status : MPI_Comm_free(duplicate.get());
    };
    int made = 0;
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release, &made, nullptr),
              "MPI_Comm_create_keyval");
    return made;
  }();
  void* kept = nullptr;
  int found = 0;
  check_mpi(MPI_Comm_get_attr(communicator, key, static_cast<void*>(&kept), &found), "MPI_Comm_get_attr");
  if (found != 0) return *static_cast<MPI_Comm*>(kept);

  int between_groups = 0;
  check_mpi(MPI_Comm_test_inter(communicator, &between_groups), "MPI_Comm_test_inter");
  if (between_groups != 0) fail(ErrorKind::value, "mpi: the communicator is an intercommunicator");
  auto duplicate = std::make_unique<MPI_Comm>();
  check_mpi(MPI_Comm_dup(communicator, duplicate.get()), "MPI_Comm_dup");
  check_mpi(MPI_Comm_set_attr(communicator, key, static_cast<void*>(duplicate.get())), "MPI_Comm_set_attr");
  return *duplicate.release();
}

class MpiChannel final : public ranks::Channel {
 public:
  // MPI counts in ints, so a message goes in parts of at most `part_bytes`, of which the last is shorter.
  explicit MpiChannel(MPI_Comm communicator, std::size_t part_bytes = 1 << 30) : part_bytes_(part_bytes) {
    int started = 0;
    int finalized = 0;
    check_mpi(MPI_Initialized(&started), "MPI_Initialized");
    check_mpi(MPI_Finalized(&finalized), "MPI_Finalized");
    if (started == 0 || finalized != 0)
      fail(ErrorKind::value, "mpi: the call must come between MPI_Init and MPI_Finalize");
    if (communicator == MPI_COMM_NULL) fail(ErrorKind::value, "mpi: the communicator is MPI_COMM_NULL");
    communicator_ = own_duplicate_of(communicator);
    check_mpi(MPI_Comm_rank(communicator_, &rank_), "MPI_Comm_rank");
    check_mpi(MPI_Comm_size(communicator_, &size_), "MPI_Comm_size");
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  std::vector<std::byte> exchange(std::span<const std::byte> message, int to, int from) override {
    std::vector<MPI_Request> sends(to == ranks::nobody ? 0 : message.size() / part_bytes_ + 1);
    for (MPI_Request& send : sends) {
      const auto part = message.first(std::min(message.size(), part_bytes_));
      message = message.subspan(part.size());
      check_mpi(MPI_Isend(part.data(), static_cast<int>(part.size()), MPI_BYTE, to, 0, communicator_, &send),
                "MPI_Isend");
    }
    std::vector<std::byte> received;
    for (bool more = from != ranks::nobody; more;) more = receive_part(received, from) == part_bytes_;
    check_mpi(MPI_Waitall(static_cast<int>(sends.size()), sends.data(), MPI_STATUSES_IGNORE), "MPI_Waitall");
    return received;
  }

 private:
  std::size_t receive_part(std::vector<std::byte>& received, int from) const {
    MPI_Status status;
    int bytes = 0;
    check_mpi(MPI_Probe(from, 0, communicator_, &status), "MPI_Probe");
    check_mpi(MPI_Get_count(&status, MPI_BYTE, &bytes), "MPI_Get_count");
    const std::size_t held = received.size();
    received.resize(held + static_cast<std::size_t>(bytes));
    check_mpi(MPI_Recv(received.data() + held, bytes, MPI_BYTE, from, 0, communicator_, MPI_STATUS_IGNORE),
              "MPI_Recv");
    return static_cast<std::size_t>(bytes);
  }

  std::size_t part_bytes_;
  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace treefold::detail
