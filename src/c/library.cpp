// The C interface's constants, statuses and messages.
#include <array>
#include <cstdio>
#include <exception>
#include <new>

#include "c/guard.hpp"

namespace treefold::detail::c {
namespace {

constexpr std::int32_t code(auto enumerator) { return static_cast<std::int32_t>(enumerator); }
constexpr treefold_status status_of(ErrorKind kind) { return code(kind) + 1; }

static_assert(TREEFOLD_BOOL == code(DType::boolean));
static_assert(TREEFOLD_INT8 == code(DType::int8));
static_assert(TREEFOLD_INT16 == code(DType::int16));
static_assert(TREEFOLD_INT32 == code(DType::int32));
static_assert(TREEFOLD_INT64 == code(DType::int64));
static_assert(TREEFOLD_UINT8 == code(DType::uint8));
static_assert(TREEFOLD_UINT16 == code(DType::uint16));
static_assert(TREEFOLD_UINT32 == code(DType::uint32));
static_assert(TREEFOLD_UINT64 == code(DType::uint64));
static_assert(TREEFOLD_FLOAT16 == code(DType::float16));
static_assert(TREEFOLD_BFLOAT16 == code(DType::bfloat16));
static_assert(TREEFOLD_FLOAT32 == code(DType::float32));
static_assert(TREEFOLD_FLOAT64 == code(DType::float64));
static_assert(TREEFOLD_COMPLEX64 == code(DType::complex64));
static_assert(TREEFOLD_COMPLEX128 == code(DType::complex128));

static_assert(TREEFOLD_SUM == code(Op::sum));
static_assert(TREEFOLD_PROD == code(Op::prod));
static_assert(TREEFOLD_MIN == code(Op::min));
static_assert(TREEFOLD_MAX == code(Op::max));
static_assert(TREEFOLD_ANY == code(Op::any));
static_assert(TREEFOLD_ALL == code(Op::all));
static_assert(TREEFOLD_ARGMIN == code(Op::argmin));
static_assert(TREEFOLD_ARGMAX == code(Op::argmax));
static_assert(TREEFOLD_MEAN == code(Op::mean));
static_assert(TREEFOLD_VAR == code(Op::var));
static_assert(TREEFOLD_STD == code(Op::std));
static_assert(TREEFOLD_NORM == code(Op::norm));
static_assert(TREEFOLD_LOGSUMEXP == code(Op::logsumexp));
static_assert(TREEFOLD_COUNT == code(Op::count));

static_assert(TREEFOLD_SPACE_UNSPECIFIED == code(Space::unspecified));
static_assert(TREEFOLD_SPACE_HOST == code(Space::host));
static_assert(TREEFOLD_SPACE_CUDA == code(Space::cuda));
static_assert(TREEFOLD_SPACE_OPENCL == code(Space::opencl));

static_assert(TREEFOLD_ERROR_AXIS == status_of(ErrorKind::axis));
static_assert(TREEFOLD_ERROR_SHAPE == status_of(ErrorKind::shape));
static_assert(TREEFOLD_ERROR_TYPE == status_of(ErrorKind::type));
static_assert(TREEFOLD_ERROR_VALUE == status_of(ErrorKind::value));
static_assert(TREEFOLD_ERROR_OVERLAP == status_of(ErrorKind::overlap));
static_assert(TREEFOLD_ERROR_DEVICE == status_of(ErrorKind::device));
static_assert(TREEFOLD_ERROR_MEMORY == status_of(ErrorKind::memory));

// Compiled programs depend on these. A new member takes the place of reserved words.
static_assert(sizeof(void*) != 8 || (sizeof(treefold_array) == 56 && sizeof(treefold_options) == 256));

// Of a fixed size, so that reporting a lack of memory needs none.
thread_local std::array<char, 2048> last_message;

treefold_status report(treefold_status status, const char* message) {
  std::snprintf(last_message.data(), last_message.size(), "%s", message);
  return status;
}

}  // namespace

treefold_status report_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return report(status_of(error.kind()), error.what());
  } catch (const std::bad_alloc&) {
    return report(TREEFOLD_ERROR_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return report(TREEFOLD_ERROR_INTERNAL, error.what());
  } catch (...) {
    return report(TREEFOLD_ERROR_INTERNAL, "an exception of unknown type");
  }
}

}  // namespace treefold::detail::c

namespace c = treefold::detail::c;

const char* treefold_version() { return TREEFOLD_VERSION; }

const char* treefold_last_message() { return c::last_message.data(); }

treefold_status treefold_result_dtype(treefold_op op, treefold_dtype input, treefold_dtype* result) {
  return c::guarded("result_dtype", [&](const c::Arguments& read) {
    *read.not_null("result", result) =
        c::code(treefold::result_dtype(read.op(op), read.dtype("input", input)));
  });
}
