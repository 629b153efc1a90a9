// TfNumber, the working type that elements convert to, and its arithmetic, as in core/arithmetic.hpp. The
// host defines TF_CATEGORY, and TF_BITS for the number or for each of its parts.
#include "arrays.cl"

#if TF_BITS == 64
typedef ulong TfBits;
typedef long TfSignedBits;
#else
typedef uint TfBits;
typedef int TfSignedBits;
#endif
#define TF_TOP_BIT ((TfBits)1 << (TF_BITS - 1))

#if TF_CATEGORY >= TF_REAL
#if TF_BITS == 64
typedef double TfReal;
#define tf_bits_of as_ulong
#define tf_real_of as_double
#define TF_QUIET_NAN 0x7ff8000000000000UL
#else
typedef float TfReal;
#define tf_bits_of as_uint
#define tf_real_of as_float
#define TF_QUIET_NAN 0x7fc00000U
#endif

TF_INLINE TfReal tf_negated(TfReal value) { return tf_real_of(tf_bits_of(value) ^ TF_TOP_BIT); }
TF_INLINE TfReal tf_magnitude(TfReal value) { return tf_real_of(tf_bits_of(value) & ~TF_TOP_BIT); }

// Chosen as integers: an optimiser may treat any NaN as any other.
TF_INLINE TfReal tf_canonical(TfReal value) {
  return tf_real_of(value != value ? TF_QUIET_NAN : tf_bits_of(value));
}

// A device may round float division and roots loosely. A double has enough bits for rounding twice to do no
// harm.
#if TF_BITS == 32 && TF_DIVIDES_AS_DOUBLE
// The optimiser knows that too, and would narrow the operation again if it could see the operand.
TF_INLINE double tf_hidden(double value) {
  volatile double hidden = value;
  return hidden;
}
TF_INLINE float tf_divide(float a, float b) { return (float)(tf_hidden(a) / b); }
TF_INLINE float tf_square_root(float value) { return (float)sqrt(tf_hidden(value)); }
#else
TF_INLINE TfReal tf_divide(TfReal a, TfReal b) { return a / b; }
TF_INLINE TfReal tf_square_root(TfReal value) { return sqrt(value); }
#endif
#endif

#if TF_CATEGORY == TF_COMPLEX
typedef struct {
  TfReal real;
  TfReal imag;
} TfNumber;

TF_INLINE TfNumber tf_number(TfReal real, TfReal imag) {
  const TfNumber number = {real, imag};
  return number;
}
TF_INLINE TfReal tf_real_part(TfNumber value) { return value.real; }
TF_INLINE TfReal tf_imag_part(TfNumber value) { return value.imag; }
TF_INLINE bool tf_is_nan(TfNumber value) { return value.real != value.real || value.imag != value.imag; }
TF_INLINE TfNumber tf_add(TfNumber a, TfNumber b) { return tf_number(a.real + b.real, a.imag + b.imag); }
TF_INLINE TfNumber tf_multiply(TfNumber a, TfNumber b) {
  return tf_number(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real);
}

#else

#if TF_CATEGORY == TF_REAL
typedef TfReal TfNumber;
// So that a formula for complex numbers serves real ones too.
#define tf_number(real, imag) ((TfReal)(real))
TF_INLINE TfReal tf_real_part(TfNumber value) { return value; }
TF_INLINE TfReal tf_imag_part(TfNumber value) { return 0; }
TF_INLINE bool tf_is_nan(TfNumber value) { return value != value; }
#else
typedef TfBits TfNumber;
// An element that is read as a truth has 1 for anything but zero, and this bit too for a NaN.
#define TF_WAS_NAN 2
TF_INLINE bool tf_is_nan(TfNumber value) { return TF_CATEGORY == TF_BOOLEAN && (value & TF_WAS_NAN) != 0; }
#endif

TF_INLINE TfNumber tf_add(TfNumber a, TfNumber b) { return a + b; }
TF_INLINE TfNumber tf_multiply(TfNumber a, TfNumber b) { return a * b; }

#endif

// From the first two words of a TfNumberBytes or a TfValueBytes.
#define TF_NUMBER_IN(bytes) tf_number_in((bytes).word[0], (bytes).word[1])

TF_INLINE TfNumber tf_number_in(ulong first, ulong second) {
#if TF_CATEGORY >= TF_REAL
  return tf_number(tf_real_of((TfBits)first), tf_real_of((TfBits)(TF_BITS == 64 ? second : first >> 32)));
#else
  return (TfNumber)first;
#endif
}
