// Users' operators and functions in OpenCL C, against the same in C++ on the CPU. The conformance suite runs
// a hash as the operator over every kind of line.
#include <complex>

#include "fixture.hpp"
#include "support/lengths.hpp"
#include "support/random.hpp"

namespace treefold::test {
namespace {

using Source = OnOpenCl;

std::vector<float> random_floats(std::size_t count, std::uint64_t seed = 1) {
  Random random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random.between(-1 << 20, 1 << 20)) * 0x1p-20F;
  return values;
}

// 12 bytes, and no order of operands but the right one gives its bits.
struct Line {
  float slope;
  float intercept;
  std::int32_t steps;

  friend bool operator==(const Line&, const Line&) = default;
};

constexpr const char* line_source = R"(
  typedef struct { float slope; float intercept; int steps; } Line;
  Line then(Line earlier, Line later) {
    const Line both = {earlier.slope * later.slope, later.slope * earlier.intercept + later.intercept,
                       earlier.steps + later.steps};
    return both;
  }
  Line line_through(float x, short y) { const Line line = {1 + x / 64, y, 1}; return line; }
  float at_two(Line line) { return 2 * line.slope + line.intercept; })";

struct Then {
  Line operator()(const Line& earlier, const Line& later) const {
    return {earlier.slope * later.slope, later.slope * earlier.intercept + later.intercept,
            earlier.steps + later.steps};
  }
  static OpenClOperator<Line> opencl() { return {.source = line_source, .name = "then", .type = "Line"}; }
};

struct LineThrough {
  Line operator()(float x, std::int16_t y) const { return {1 + x / 64, static_cast<float>(y), 1}; }
  static OpenClFunction<Line> opencl() { return {.source = line_source, .name = "line_through"}; }
};

std::vector<Line> random_lines(std::size_t count) {
  std::vector<Line> lines;
  for (const float value : random_floats(count)) lines.push_back({1 + value / 64, value, 1});
  return lines;
}

// Expects `compute(executor, out)` to leave the same in `out` on the CPU, and on OpenCL as a GPU and as
// itself.
template <class T, class Compute>
void expect_alike(const Dims& shape, const Compute& compute) {
  const auto on = [&](const Executor& executor) {
    Buffer<T> out(executor, shape);
    compute(executor, out);
    return out.to_vector();
  };
  const std::vector<T> expected = on(on_cpu());
  for (const int limit : {0, 7})
    EXPECT_TRUE(on(executor_for({"", Space::opencl, {}, limit})) == expected) << limit;
}

TEST_F(Source, OneObjectServesEveryBackEnd) {
  const auto lines = random_lines(3 * 1500);
  const Line initial = {0.5F, 3, 0};
  expect_alike<Line>({3}, [&](const Executor& on, auto& out) {
    reduce(on, to_device(on, lines, {1500, 3}), out, Then{}, {.axes = {0}, .initial = initial});
  });
  expect_alike<Line>({3, 1500}, [&](const Executor& on, auto& out) {
    scan(on, to_device(on, lines, {3, 1500}), out, Then{},
         {.axis = 1, .exclusive = true, .reverse = true, .initial = initial});
  });
  EXPECT_EQ(reduce(on_opencl(), to_device(on_opencl(), lines), Then{}), reduce(on_cpu(), lines, Then{}));
}

TEST_F(Source, TwoInputsBroadcastIntoAFunction) {
  expect_alike<Line>({700, 3}, [&](const Executor& on, auto& out) {
    const auto x = to_device(on, random_floats(700), {700, 1});
    const auto y = to_device(on, std::vector<std::int16_t>{-3, 0, 9});
    transform_scan(on, zip(x, y), out, LineThrough{}, Then{}, {.axis = 0});
  });
}

TEST_F(Source, SegmentsAndKeys) {
  const Lengths lengths = short_mix();
  const auto lines = random_lines(lengths.total());
  std::vector<int> keys(lengths.total());
  for (std::int64_t i = 0; i < lengths.total(); ++i) keys[i] = static_cast<int>(i * i / 40'000 % 9);
  const Line fill = {7, 8, 9};
  expect_alike<Line>({lengths.count()}, [&](const Executor& on, auto& out) {
    segment_reduce(on, to_device(on, lines), to_device(on, lengths.offsets()), out, Then{}, {.fill = fill});
  });
  expect_alike<Line>({lines.size()}, [&](const Executor& on, auto& out) {
    scan_by_key(on, to_device(on, keys), to_device(on, lines), out, Then{}, {.reverse = true});
  });
  expect_alike<Line>({11}, [&](const Executor& on, auto& out) {
    scatter_reduce(on, to_device(on, lines), to_device(on, keys), out, Then{}, {.initial = fill});
  });
}

TEST_F(Source, FunctionsFeedBuiltInOperators) {
  const auto device = on_opencl();
  const OpenClFunction<float> term = {"float apply(long i) { return (i % 2 ? -0.3f : 0.7f) * (i % 1001); }"};
  const auto on_host = [](std::int64_t i) {
    return (i % 2 != 0 ? -0.3F : 0.7F) * static_cast<float>(i % 1001);
  };
  for (const int count : {1, 999, 3'000'001})
    EXPECT_EQ(transform_reduce(device, count, term, sum), transform_reduce(on_cpu(), count, on_host, sum));
  EXPECT_EQ(transform_reduce(device, 5000, term, argmax), 1000);
  EXPECT_EQ(transform_reduce(device, 5000, term, mean), transform_reduce(on_cpu(), 5000, on_host, mean));
  EXPECT_FALSE(transform_reduce(device, 5000, term, all));

  const OpenClFunction<float> at_two = {.source = line_source, .name = "at_two", .input_types = {"Line"}};
  EXPECT_EQ(transform_reduce(device, to_device(device, std::vector<Line>{{1, 2, 0}, {3, 4, 0}}), at_two, sum),
            14);
}

TEST_F(Source, NumbersHaveTheirOpenClTypes) {
  using Complex = std::complex<float>;
  const auto device = on_opencl();
  const auto halves = to_device(device, std::vector{to_float16(1.5F), to_float16(-4)});
  const auto brains = to_device(device, std::vector{to_bfloat16(2), to_bfloat16(0.25F)});
  const OpenClFunction<Complex> pair = {"float2 apply(float a, float b) { return (float2)(a, b); }"};
  EXPECT_EQ(transform_reduce(device, zip(halves, brains), pair, sum), Complex(-2.5F, 2.25F));

  const OpenClOperator<Complex> crossed = {"float2 combine(float2 a, float2 b) { return a + b.yx; }"};
  const auto parts = to_device(device, std::vector<float>{0, 1, 2, 10, 20});
  EXPECT_EQ(reduce(device, view(reinterpret_cast<const Complex*>(parts.data() + 1), {2}), crossed),
            Complex(21, 12));

  const auto bytes = to_device(device, std::vector<std::uint8_t>{0, 2, 255, 7});
  const OpenClOperator<bool> odd = {"bool combine(bool a, bool b) { return a != b; }"};
  EXPECT_TRUE(reduce(device, view(reinterpret_cast<const bool*>(bytes.data()), {4}), odd));
  const OpenClOperator<int> add = {
      .source = "int combine(int a, int b) { return a + b; }", .identity = 0, .associative = true};
  Buffer<int> out(device, {4});
  scan(device, bytes, out, add, {.exclusive = true});
  EXPECT_EQ(out.to_vector(), (std::vector{0, 0, 2, 257}));
}

TEST_F(Source, TheLargestType) {
  using Wide = std::array<std::uint64_t, 16>;
  const OpenClOperator<Wide> op = {.source = R"(typedef struct { ulong word[16]; } Wide;
    Wide combine(Wide a, Wide b) { for (int k = 0; k < 16; ++k) a.word[k] = 3 * a.word[k] + b.word[15 - k]; return a; })",
                                   .type = "Wide"};
  const auto on_host = [](Wide a, const Wide& b) {
    for (int k = 0; k < 16; ++k) a[k] = 3 * a[k] + b[15 - k];
    return a;
  };
  Random random(1);
  std::vector<Wide> values(2500);
  for (Wide& value : values) std::ranges::generate(value, [&] { return random.bits(); });
  const Executor gpu = executor_for({"", Space::opencl, {}, 256});
  EXPECT_EQ(reduce(gpu, to_device(gpu, values), op, {.initial = values[7]}),
            reduce(on_cpu(), values, on_host, {.initial = values[7]}));
}

// Even a result that is then thrown away must come from neighbours.
TEST_F(Source, AnOperatorSeesOnlyNeighbours) {
  using Span = std::array<int, 2>;
  const char* source = R"(
    typedef struct { int begin; int end; } Span;
    Span apply(long i) { const Span one = {i + 1, i + 2}; return one; }
    Span combine(Span a, Span b) { if (a.end != b.begin || a.begin == 0) printf("stranger\n"); a.end = b.end; return a; })";
  const OpenClOperator<Span> op = {.source = source, .type = "Span"};
  const auto printed_by = [](const Executor& executor, const auto& work) {
    testing::internal::CaptureStdout();
    work();
    executor.wait();
    return testing::internal::GetCapturedStdout();
  };
  for (const int limit : {0, 7, 64}) {
    const Executor on = executor_for({"", Space::opencl, {}, limit});
    for (const int count : {1, 3, 9, 70, 1027}) {
      Buffer<Span> out(on, {count});
      EXPECT_EQ(printed_by(on, [&] { transform_scan(on, count, out, OpenClFunction<Span>{source}, op); }),
                "");
      EXPECT_EQ(out.to_vector().back(), (Span{1, count + 1}));
      if (count == 3) {
        EXPECT_NE(printed_by(on, [&] { reduce(on, out, op); }), "");
      }
    }
  }
}

TEST_F(Source, AUsersNamesAndMacrosAreTheirOwn) {
  const auto values = to_device(on_opencl(), std::vector{1, 2, 3});
  for (const std::string name : {"call", "earlier", "value", "run"}) {
    const OpenClOperator<int> op = {
        "\xef\xbb\xbfint " + name + "(int a, int b) {\r\n return a * 10 + b; } // the end \\", name};
    EXPECT_EQ(reduce(on_opencl(), values, op), 123);
  }
  const OpenClFunction<float> twice = {
      "#define real float\n # define length(x) 2 * x\nreal apply(int x) { return length(x); }"};
  EXPECT_EQ(transform_reduce(on_opencl(), values, twice, sum), 12);
}

TEST_F(Source, MistakesAreNamed) {
  const auto device = on_opencl();
  const auto ints = to_device(device, std::vector{1, 2});
  const auto lines = to_device(device, random_lines(2));
  const auto with = [&](const auto& in, const auto& op) {
    return [&in, op, device] { reduce(device, in, op); };
  };
  expect_error(ErrorKind::device, {"opencl:0", "compiler says", "missing"},
               with(ints, OpenClOperator<int>{"int combine(int a, int b) {\n return missing; }"}));
  expect_error(ErrorKind::value, {"name is 'a(); b'", "identifier"},
               with(ints, OpenClOperator<int>{"", "a(); b"}));
  expect_error(ErrorKind::value, {"NUL", "byte 1"}, with(ints, OpenClOperator<int>{std::string(" \0", 2)}));
  expect_error(ErrorKind::value, {"the operator's type is ''"},
               with(lines, OpenClOperator<Line>{line_source, "then"}));
  expect_error(ErrorKind::device, {"float_must_have_12_bytes"},
               with(lines, OpenClOperator<Line>{line_source, "then", "float"}));

  const OpenClOperator<int> first = {"int combine(int a, int b) { return a; }"};
  Buffer<int> out(device, {2});
  expect_error(ErrorKind::value, {"exclusive", "initial"},
               [&] { scan(device, ints, out, first, {.exclusive = true}); });
  expect_error(ErrorKind::shape, {"empty"}, [&] { reduce(device, view(ints.data(), {0}), first); });
  auto keys = to_device(device, std::vector{-1, -1});
  expect_error(ErrorKind::device, {"compiler says"},
               [&] { reduce_by_key(device, ints, ints, keys, out, OpenClOperator<int>{"?"}); });
  EXPECT_EQ(keys.to_vector(), (std::vector{-1, -1}));
  const Executor cpu = on_cpu();
  const Executor& any_device = device;
  expect_error(ErrorKind::device, {"source cannot run on cpu"}, [&] { reduce(cpu, std::vector{1}, first); });
  expect_error(ErrorKind::device, {"opencl:0", "opencl()"}, [&] { reduce(any_device, ints, std::plus{}); });
}

}  // namespace
}  // namespace treefold::test
