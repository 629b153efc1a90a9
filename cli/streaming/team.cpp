#include "streaming/team.hpp"

#include <algorithm>
#include <cstring>

#include "io/output.hpp"
#include "streaming/mpi.hpp"

namespace treefold::cli {
namespace {

namespace ranks = detail::ranks;

std::span<const std::byte> as_message(std::string_view text) { return std::as_bytes(std::span(text)); }

std::string_view as_text(const std::vector<std::byte>& message) {
  return {reinterpret_cast<const char*>(message.data()), message.size()};
}

// The starts and then the extents. There is at least one of each, so the message is never empty.
std::vector<std::int64_t> packed(const Box& box) {
  std::vector<std::int64_t> numbers(box.start.begin(), box.start.end());
  numbers.insert(numbers.end(), box.extents.begin(), box.extents.end());
  return numbers;
}

Box unpacked(const std::vector<std::byte>& message) {
  std::vector<std::int64_t> numbers(message.size() / sizeof(std::int64_t));
  std::memcpy(numbers.data(), message.data(), message.size());
  const std::span both(numbers);
  return {both.first(both.size() / 2), both.last(both.size() / 2)};
}

}  // namespace

Status Team::run(bool mpi, const std::function<void(Team&)>& work) {
  Team team(mpi ? start_mpi() : nullptr);
  try {
    work(team);
    team.meet();
    return Status::done;
  } catch (const std::exception& error) {
    const std::string message = team.share_failure(message_of(error));
    if (team.leads()) tell(message);
  }
  // mpirun kills the rest when one exits with a failure, so none may before rank 0 has tidied up and spoken.
  team.meet();
  return Status::failed;
}

template <class Call>
auto Team::jointly(const Call& call) {
  try {
    return call();
  } catch (const Error&) {
    all_know_of_failure_ = true;
    throw;
  }
}

// Returns the message that all the ranks now have.
std::string Team::share_failure(const std::string& message) {
  if (size() == 1 || all_know_of_failure_) return message;
  if (in_turns_) end_turns([](const Box&, std::string_view) {});
  try {
    ranks::together(*channel_, [&] { fail("{}", message); });
  } catch (const Error& shared) {
    return shared.what();
  }
  return message;
}

void Team::meet() {
  if (size() > 1) jointly([&] { ranks::together(*channel_, [] {}); });
}

std::vector<std::string> Team::gather(const std::string& own) {
  meet();
  std::vector<std::string> texts(static_cast<std::size_t>(size()), own);
  // Round a ring: each passes on what it last received.
  for (int step = 0; step + 1 < size(); ++step) {
    const auto behind = [&](int steps) { return (rank() - steps + size()) % size(); };
    texts[behind(step + 1)] =
        as_text(channel_->exchange(as_message(texts[behind(step)]), behind(size() - 1), behind(1)));
  }
  return texts;
}

void Team::check_same(std::string_view what, const std::string& own) {
  const std::vector<std::string> texts = gather(own);
  const auto other = std::ranges::find_if(texts, [&](const std::string& text) { return text != texts[0]; });
  if (other == texts.end()) return;
  all_know_of_failure_ = true;
  fail("the ranks disagree on {}: rank 0 has {}, and rank {} has {}", what, texts[0], other - texts.begin(),
       *other);
}

mpi::Merged Team::merge(const Accumulator& own) {
  meet();
  return jointly([&] { return ranks::merge(*channel_, own); });
}

void Team::begin_turns() {
  meet();
  in_turns_ = true;
  whose_turn_ = 1;
}

void Team::send_in_turn(const Box& box, std::string_view elements) {
  const std::vector<std::int64_t> place = packed(box);
  send(std::as_bytes(std::span(place)), 0);
  send(as_message(elements), 0);
}

// An empty message ends a turn. If `receive` throws, another call takes up where this one left off.
void Team::end_turns(const Receiver& receive) {
  if (!leads()) send({}, 0);
  while (leads() && whose_turn_ < size()) {
    if (const std::vector<std::byte> place = receive_from(whose_turn_); place.empty()) {
      ++whose_turn_;
    } else {
      const std::vector<std::byte> elements = receive_from(whose_turn_);
      receive(unpacked(place), as_text(elements));
    }
  }
  in_turns_ = false;
}

void Team::send(std::span<const std::byte> message, int to) {
  channel_->exchange(message, to, ranks::nobody);
}

std::vector<std::byte> Team::receive_from(int from) { return channel_->exchange({}, ranks::nobody, from); }

}  // namespace treefold::cli
