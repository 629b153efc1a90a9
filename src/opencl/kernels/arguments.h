// What the host passes to the kernels by value. Both sides include this, and every member has 64 bits, so
// that they agree on the layout. NOLINTBEGIN(modernize-use-using,readability-identifier-naming): it is also
// OpenCL C

// Where an array lies in its buffer.
typedef struct {
  long byte_offset;
  long dtype;
  long step;  // of a vector
} TfLayout;

// As detail::Offsets.
typedef struct {
  long in;
  long out;
  long per_line;
  long in2;
} TfOffsets;

typedef struct {
  long extent;
  TfOffsets step;
} TfAxis;

// A list of axes. Any between the slowest and the fastest are in a table, from `middle` on, fastest first.
typedef struct {
  long rank;
  TfOffsets slowest_step;
  TfAxis fastest;  // if the rank is above 1
  long middle;
} TfAxes;

typedef struct {
  TfAxes across;
  TfAxes along;
  TfOffsets origin;
  long count;
  long length;
  long side_by_side;  // whether neighbouring work-items should take neighbouring lines
  long pieces;        // of each line
  // A work-group of the tile kernels has `lanes` work-items for each of `rows` lines, and each row has
  // `row_pitch` accumulators of local memory.
  long lanes;
  long rows;
  long team;   // a power of two of rows, which share the carrying
  long bands;  // of `rows` lines
  long row_pitch;
} TfLines;

// As detail::Segments.
typedef struct {
  long count;
  long has_count_array;
  long elements;
  long trusted;
  long reversed;
  long has_order;
  long has_columns;
  long column_count;
  long suspect_shift;
  TfOffsets origin;
  TfOffsets along;
  TfOffsets next;
  TfAxis features;
} TfSegments;

// The bytes of a number, and of any type that an operator may have.
typedef struct {
  unsigned long word[2];
} TfNumberBytes;

typedef struct {
  unsigned long word[16];
} TfValueBytes;

enum { TF_NO_START, TF_START_OF_ALL, TF_START_OF_EACH };

typedef struct {
  TfValueBytes start;  // the initial value, or else the identity
  TfValueBytes fill;   // with the output's type
  TfNumberBytes identity;
  TfNumberBytes factor;
  long has_initial;
  long keeps_totals;
  long fill_bytes;  // 0 if there is none
  long has_factor;
  long starts;  // of a recurrence: none, `start` for all, or each line's in `per_line`
  long skip_nan;
  unsigned long flip;  // as in detail::Extremum and detail::Truth
  long averaging;
  unsigned long ddof;    // the bits of a TfWide
  unsigned long offset;  // as in detail::Outside, whose totals are in `per_line`
  long scans;
  long exclusive;
  long piece_bits;  // a piece has 2^piece_bits elements
  long node_bits;   // and in a round of joining, a node has 2^node_bits pieces
} TfTask;

// One for each queue. A kernel that meets bad data lowers `suspect` to its index, shifted to fit, since
// OpenCL 1.2 has no wider atomics. One work-item then looks there, and writes the rest.
typedef struct {
  unsigned int suspect;
  unsigned int offsets_are_bad;  // those of the call that is running
  long kind;                     // of the first fault since the host last looked
  long call;
  long dtype;
  long index;
  long value;
  long previous;
  long limit;
} TfFaults;

// As detail::Number and detail::Quotient.
typedef struct {
  TfNumberBytes numerator;
  TfNumberBytes denominator;
  long numerator_is_array;
  long denominator_is_array;
  long divides;
  long negated;
} TfFactor;

// NOLINTEND(modernize-use-using,readability-identifier-naming)
