// treefold/collectives.cl in a user's kernel, against the library's own calls on the CPU.
#include <bit>
#include <cmath>

#include "fixture.hpp"
#include "support/hash_operator.hpp"
#include "support/random.hpp"

namespace treefold::test {
namespace {

// Calls follow each other with no barrier between, and the kernel uses the scratch itself.
constexpr const char* kernel_source = R"(
  #define PASTE(a, b) a##b
  #define CALL(name, what) PASTE(name, what)
  __kernel void all_four(__global const T* in, T scale, T initial, uint valid, __local T* scratch, __global T* out) {
    const uint rank = tf_group_rank();
    const uint size = tf_group_size();
    if (rank < valid) scratch[valid - 1 - rank] = initial;
    out[rank] = CALL(NAME, _reduce)(in[rank] * scale, valid, scratch);
    out[size + rank] = CALL(NAME, _inclusive_scan)(in[rank] * scale, valid, scratch);
    out[2 * size + rank] = CALL(NAME, _exclusive_scan)(in[rank] * scale, valid, scratch);
    out[3 * size + rank] = CALL(NAME, _exclusive_scan_from)(in[rank] * scale, initial, valid, scratch);
    if (rank < valid) scratch[valid - 1 - rank] = initial;
  })";

struct HashWithIdentity {
  std::uint64_t operator()(std::uint64_t earlier, std::uint64_t later) const {
    return Hash::combine(earlier, later);
  }
  static std::uint64_t identity() { return 5; }
};

template <class T, class Operator>
std::vector<T> expected(const std::vector<T>& values, int valid, T initial, Operator op) {
  const auto size = std::ssize(values);
  std::vector<T> out;
  for (int copy = 0; copy < 4; ++copy) out.insert(out.end(), values.begin(), values.end());
  const auto real = view(values.data(), {valid});
  const auto part = [&](int k) { return view(out.data() + k * size, {valid}); };
  // An exclusive scan starts with the identity.
  scan(on_cpu(), view(values.data(), {1}), view(out.data(), {1}), op, {.exclusive = true});
  if (valid > 0) reduce(on_cpu(), real, view(out.data(), {}), op);
  std::fill_n(out.begin(), size, T(out[0]));
  scan(on_cpu(), real, part(1), op);
  scan(on_cpu(), real, part(2), op, {.exclusive = true});
  scan(on_cpu(), real, part(3), op, {.exclusive = true, .initial = initial});
  return out;
}

class Collectives : public OnOpenCl {
 protected:
  static cl::Kernel kernel_for(const std::string& name, const std::string& type,
                               const std::string& more = "") {
    const std::string source = std::string(opencl_collectives_source()) + more + "\n#define NAME " + name +
                               "\n#define T " + type + kernel_source;
    return {built(source), "all_four"};
  }

  // The kernel multiplies by `scale`, and its compiler is free to fuse that.
  template <class T, class Operator>
  static void check(cl::Kernel& kernel, const cl::NDRange& group, std::vector<T> values, int valid,
                    Operator op, T scale = 1) {
    if (values.size() > kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device())) return;
    auto in = to_device(on_opencl(), values);
    Buffer<T> out(on_opencl(), {4, values.size()});
    const T initial = values.back();
    cl::KernelFunctor<cl::Buffer, T, T, cl_uint, cl::LocalSpaceArg, cl::Buffer> all_four(kernel);
    cl::CommandQueue queue = own_queue();
    all_four(cl::EnqueueArgs(queue, group, group), buffer_of(in), scale, initial, valid,
             cl::Local(std::max(valid, 1) * sizeof(T)), buffer_of(out));
    for (T& value : values) value *= scale;
    const auto bits = [](const std::vector<T>& numbers) {
      std::vector<detail::BitsOf<T>> all;
      all.reserve(numbers.size());
      for (const T number : numbers)
        all.push_back(std::bit_cast<detail::BitsOf<T>>(detail::canonical(number)));
      return all;
    };
    const std::vector<T> actual = out.to_vector();
    const std::vector<T> wanted = expected(values, valid, initial, op);
    ASSERT_EQ(bits(actual), bits(wanted)) << valid << " of " << values.size();
    ASSERT_EQ(std::bit_cast<detail::BitsOf<T>>(actual[0]), bits(wanted)[0]);
  }

  template <class T>
  static std::vector<T> random_values(int count) {
    Random random(count);
    std::vector<T> values(count);
    for (T& value : values) {
      if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(random.bits() | 1);
      } else {
        value = static_cast<T>(random.between(-1'000'000'000, 1'000'000'000)) / T{4e8};
      }
    }
    return values;
  }

  template <class T>
  static void check_operator(const std::string& type, Op op) {
    SCOPED_TRACE(type + " " + std::string(name(op)));
    cl::Kernel kernel = kernel_for("tf_" + std::string(name(op)) + "_" + type, type);
    std::vector<T> values = random_values<T>(37);
    for (const int valid : {0, 1, 30, 37})
      check(kernel, {37}, values, valid, op, std::is_integral_v<T> ? T{1} : T(0.7));
    if constexpr (std::is_floating_point_v<T>) {
      for (int i = 0; i < 9; ++i) values[i] = i == 2 || i == 5 ? T{0} : -T{0};
      values[11] = INFINITY;
      values[20] = -NAN;
      for (const int valid : {2, 9, 37}) check(kernel, {37}, values, valid, op);
    }
  }
};

TEST_F(Collectives, TheTreeForAnySizeAndCount) {
  const std::string hash = opencl_hash().source + "\nTF_DEFINE_COLLECTIVES(hash, ulong, combine, 5)\n";
  cl::Kernel kernel = kernel_for("hash", "ulong", hash);
  const auto check_hash = [&](const cl::NDRange& group, int size, int valid) {
    std::vector values = random_values<std::uint64_t>(size);
    for (std::uint64_t& value : values) value = Hash::seal(value);
    check(kernel, group, values, valid, HashWithIdentity{});
  };
  for (const int size : {1, 2, 3, 7, 33, 64, 100, 255, 256, 1000}) {
    for (int valid = 0; valid <= size; valid += valid < 40 || valid > size - 40 ? 1 : 37)
      check_hash({static_cast<std::size_t>(size)}, size, valid);
  }
  check_hash({5, 7}, 35, 33);
  check_hash({3, 2, 5}, 30, 30);
}

TEST_F(Collectives, AStructAndItsIdentity) {
  const cl::Program program = built(std::string(opencl_collectives_source()) + R"(
    typedef struct { int scale; int shift; } Map;
    #define SAME (Map){1, 0}
    Map then(Map a, Map b) { return (Map){a.scale * b.scale, b.scale * a.shift + b.shift}; }
    TF_DEFINE_COLLECTIVES(maps, Map, then, SAME)
    __kernel void at_ten(__global int* out) {
      __local Map scratch[3];
      const Map before = maps_exclusive_scan((Map){2, tf_group_rank()}, 3, scratch);
      out[tf_group_rank()] = before.scale * 10 + before.shift;
    })");
  Buffer<int> out(on_opencl(), {3});
  cl::CommandQueue queue = own_queue();
  cl::KernelFunctor<cl::Buffer>(program, "at_ten")(cl::EnqueueArgs(queue, 3, 3), buffer_of(out));
  EXPECT_EQ(out.to_vector(), (std::vector{10, 20, 41}));
}

TEST_F(Collectives, FloatSums) { check_operator<float>("float", Op::sum); }

TEST_F(Collectives, EveryOperatorAndType) {
  for (const Op op : {Op::sum, Op::prod, Op::min, Op::max}) {
    check_operator<std::int32_t>("int", op);
    check_operator<std::uint64_t>("ulong", op);
    check_operator<float>("float", op);
    if (device().getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0) check_operator<double>("double", op);
  }
  check_operator<std::uint32_t>("uint", Op::min);
  check_operator<std::int64_t>("long", Op::max);
}

}  // namespace
}  // namespace treefold::test
