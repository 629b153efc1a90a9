// Joins a value from each rank, in rank order, in at most log2(ranks) + 2 rounds of one message each way. A
// failure is a value too, so it reaches every rank by the same messages and nobody is left waiting.
#pragma once

#include <bit>
#include <functional>
#include <new>
#include <optional>
#include <string>
#include <variant>

#include "bytes.hpp"
#include "treefold/ranks.hpp"

namespace treefold::detail::ranks {

template <class Value>
struct Joined {
  std::optional<Value> lower;  // of the lower ranks, if there are any
  std::optional<Value> higher;
  Value all;
};

enum class Sides : bool { unwanted, wanted };

// A Value has `write(writer)`, and the static `read(reader)` and `join(lower, higher)`. The last may throw,
// if it does so on every rank that is given the same pair.
template <class Value>
class Rounds {
 public:
  Rounds(Channel& channel, Sides sides) : channel_(channel), rank_(channel.rank()), sides_(sides) {}

  // Recursive doubling, which needs a power of two: so first, some even ranks hand over to the next one.
  Joined<Value> run(const std::function<Value()>& own) {
    const auto doubling = static_cast<int>(std::bit_floor(static_cast<unsigned>(channel_.size())));
    const int pairs = channel_.size() - doubling;
    const bool paired = rank_ < 2 * pairs;
    const Outcome mine = attempt(own, join("rank ", rank_, ": "));
    if (paired && rank_ % 2 == 0) {
      send({mine}, rank_ + 1, nobody);
      auto answer = send({}, nobody, rank_ + 1);
      return conclude(answer[0], answer[1], answer[2]);
    }
    const Side partner = paired ? send({}, nobody, rank_ - 1)[0] : std::nullopt;
    Side all = both(partner, mine);
    Side lower;
    Side higher;
    const int seat = paired ? rank_ / 2 : rank_ - pairs;
    for (int distance = 1; distance < doubling; distance *= 2) {
      const int other = seat ^ distance;
      const int peer = other < pairs ? 2 * other + 1 : other + pairs;
      const Side theirs = send({all}, peer, peer)[0];
      all = other < seat ? both(theirs, all) : both(all, theirs);
      if (other < seat) {
        lower = side(theirs, lower);
      } else {
        higher = side(higher, theirs);
      }
    }
    if (paired) send({lower, side(mine, higher), all}, rank_ - 1, nobody);
    return conclude(side(lower, partner), higher, all);
  }

 private:
  using Outcome = std::variant<Value, Error>;
  using Side = std::optional<Outcome>;

  static Outcome attempt(const std::function<Value()>& work, const std::string& prefix) {
    try {
      return work();
    } catch (const Error& error) {
      return Error(error.kind(), prefix + error.what());
    } catch (const std::bad_alloc&) {
      return Error(ErrorKind::memory, prefix + "out of memory");
    } catch (const std::exception& error) {
      return Error(ErrorKind::value, prefix + error.what());
    } catch (...) {
      return Error(ErrorKind::value, prefix + "an exception of an unknown type");
    }
  }

  // The lowest rank's failure wins.
  static Side both(const Side& lower, const Side& higher) {
    if (!higher || (lower && std::holds_alternative<Error>(*lower))) return lower;
    if (!lower || std::holds_alternative<Error>(*higher)) return higher;
    return attempt([&] { return Value::join(std::get<Value>(*lower), std::get<Value>(*higher)); }, "");
  }

  [[nodiscard]] Side side(const Side& lower, const Side& higher) const {
    return sides_ == Sides::wanted ? both(lower, higher) : std::nullopt;
  }

  std::vector<Side> send(const std::vector<Side>& sides, int to, int from) {
    ByteWriter writer;
    writer.integer(std::ssize(sides));
    for (const Side& one : sides) write(one, writer);
    const Bytes received = channel_.exchange(writer.take(), to, from);
    if (from == nobody) return {};
    ByteReader reader(received, "a message from another rank");
    std::vector<Side> theirs;
    for (std::int64_t count = reader.integer(); count > 0; --count) theirs.push_back(read(reader));
    return theirs;
  }

  static void write(const Side& one, ByteWriter& writer) {
    writer.flag(one.has_value());
    if (!one) return;
    const Error* error = std::get_if<Error>(&*one);
    writer.flag(error != nullptr);
    if (error == nullptr) return std::get<Value>(*one).write(writer);
    writer.integer(static_cast<std::int64_t>(error->kind()));
    writer.text(error->what());
  }

  static Side read(ByteReader& reader) {
    if (!reader.flag()) return std::nullopt;
    if (!reader.flag()) return Value::read(reader);
    const auto kind = static_cast<ErrorKind>(reader.integer());
    return Error(kind, reader.text());
  }

  static std::optional<Value> value_of(const Side& one) {
    if (!one) return std::nullopt;
    if (const Error* error = std::get_if<Error>(&*one)) throw Error(*error);
    return std::get<Value>(*one);
  }

  static Joined<Value> conclude(const Side& lower, const Side& higher, const Side& all) {
    // First, since its failure is the one that all ranks know.
    Value whole = value_of(all).value();  // NOLINT(bugprone-unchecked-optional-access): there is a rank
    return {value_of(lower), value_of(higher), std::move(whole)};
  }

  Channel& channel_;
  int rank_;
  Sides sides_;
};

}  // namespace treefold::detail::ranks
