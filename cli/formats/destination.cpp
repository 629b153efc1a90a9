#include "formats/destination.hpp"

#include "formats/npy.hpp"

namespace treefold::cli {

Destination::Destination(const Target& target)
    : text_(target.text_style()), output_(target.path.value_or("-")) {}

void Destination::save(const AnyBuffer& on_host, const ColumnNames& columns) const {
  output_.write([&](const Sink& sink) {
    if (!text_) return write_npy(on_host, sink);
    write_text({*text_, on_host.dtype(), on_host.shape(), columns}, 0, bytes_of(on_host), sink);
  });
  if (!text_ && on_host.dtype() == DType::bfloat16) {
    tell(
        "note: .npy has no name for bfloat16, so the result is saved as raw 2-byte items; read it with "
        "--bf16");
  }
}

}  // namespace treefold::cli
