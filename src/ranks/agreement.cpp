#include "ranks/agreement.hpp"

#include "ranks/rounds.hpp"

namespace treefold::detail::ranks {
namespace {

// Of some neighbouring ranks that agree.
struct Agreement {
  std::int64_t first_rank;
  Claim claim;

  void write(ByteWriter& writer) const {
    writer.integer(first_rank);
    writer.text(claim.call);
    writer.integer(claim.rows);
  }

  static Agreement read(ByteReader& reader) { return {reader.integer(), {reader.text(), reader.integer()}}; }

  static Agreement join(const Agreement& lower, const Agreement& higher) {
    if (lower.claim.call != higher.claim.call) {
      fail(ErrorKind::value, "the ranks disagree: rank ", lower.first_rank, " has ", lower.claim.call,
           ", but rank ", higher.first_rank, " has ", higher.claim.call);
    }
    if (higher.claim.rows > INT64_MAX - lower.claim.rows)
      fail(ErrorKind::shape, "together the ranks have more than the limit of 2^63 - 1 rows");
    return {lower.first_rank, {lower.claim.call, lower.claim.rows + higher.claim.rows}};
  }
};

}  // namespace

RowCounts agree(Channel& channel, const std::function<Claim()>& own) {
  const auto [lower, higher, all] =
      Rounds<Agreement>(channel, Sides::wanted).run([&] { return Agreement{channel.rank(), own()}; });
  return {lower ? lower->claim.rows : 0, higher ? higher->claim.rows : 0};
}

void together(Channel& channel, const std::function<void()>& work) {
  agree(channel, [&] {
    work();
    return Claim{"work of its own"};
  });
}

void check_same(Channel& channel, std::string_view text) {
  agree(channel, [&] { return Claim{join("'", text, "'")}; });
}

}  // namespace treefold::detail::ranks
