#include "formats/destination.hpp"

#include "formats/npy.hpp"

namespace treefold::cli {

Destination::Destination(const Target& target)
    : text_(target.text_style()), output_(target.path.value_or("-")) {}

void Destination::save(const AnyBuffer& on_host, const ColumnNames& columns) const {
  Delivery delivery(*this, on_host.dtype(), on_host.shape(), columns);
  delivery.put(0, bytes_of(on_host));
  delivery.commit();
}

bool Destination::may_reach_terminal() const { return output_.is_terminal() || (text_ && output_.is_pipe()); }

Delivery::Delivery(const Destination& destination, DType type, const Dims& shape, const ColumnNames& columns)
    : type_(type),
      preamble_(npy_preamble(type, shape)),
      can_seek_(destination.can_seek()),
      output_(destination.output_) {
  if (destination.text_) text_ = TextArray{*destination.text_, type, shape, columns};
  if (can_seek_) output_.reserve(preamble_.size() + size_in_bytes(type, shape));
}

Delivery::Delivery(const std::string& path, const std::filesystem::path& temporary_path, DType type,
                   const Dims& shape)
    : type_(type), preamble_(npy_preamble(type, shape)), is_helper_(true), output_(path, temporary_path) {}

void Delivery::put(std::int64_t first, std::string_view elements) const {
  if (text_) return write_text(*text_, first, elements, [&](std::string_view text) { output_.write(text); });
  if (first == 0) output_.write(preamble_);
  if (!can_seek_) return output_.write(elements);
  output_.write_at(preamble_.size() + static_cast<std::uint64_t>(first) * size_of(type_), elements);
}

void Delivery::commit() {
  output_.commit();
  if (!text_ && !is_helper_ && type_ == DType::bfloat16) {
    tell(
        "note: .npy has no name for bfloat16, so the result is saved as raw 2-byte items; read it with "
        "--bf16");
  }
}

}  // namespace treefold::cli
