// Times treefold beside its peers, checking every result. docs/performance.md has the method.
#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>

#include "report.hpp"

namespace {

int run(int argc, char** argv) {
  CLI::App app(
      "Times treefold beside its peers. Exit status 1 means a wrong result, 2 a failure, "
      "and 3 that nothing asked for can run here.");
  std::vector<std::string> groups;
  std::string path;
  app.add_option("groups", groups,
                 "Groups to run, or their prefixes: cpu, cuda, opencl, cuda/flat, ... (default: all)");
  app.add_option("--json", path, "Write the timings to this file");
  CLI11_PARSE(app, argc, argv);

  treefold::bench::Report report(groups, path);
  report.save();
#if TREEFOLD_BENCH_CUDA
  if (report.wants("cuda")) treefold::bench::run_cuda(report);
#endif
#ifdef TREEFOLD_BENCH_OPENCL
  if (report.wants("opencl")) treefold::bench::run_opencl(report);
#endif
  if (report.wants("cpu")) treefold::bench::run_cpu(report);
  report.save();
  if (report.failed()) return 2;
  if (report.empty()) {
    std::cerr << "treefold_bench: no such group can run here\n";
    return 3;
  }
  return report.all_correct() ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "treefold_bench: " << error.what() << '\n';
    return 2;
  }
}
