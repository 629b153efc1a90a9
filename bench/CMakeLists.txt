find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_executable(treefold_bench
  main.cpp report.cpp cpu.cpp cpu_eigen.cpp cpu_products.cpp cpu_segments.cpp ragged_data.cpp)
target_link_libraries(treefold_bench PRIVATE
  treefold::treefold CLI11::CLI11 Eigen3::Eigen nlohmann_json::nlohmann_json TBB::tbb OpenMP::OpenMP_CXX)
target_compile_definitions(treefold_bench PRIVATE TREEFOLD_BENCH_CUDA=$<BOOL:${TREEFOLD_CUDA}>)
if(TREEFOLD_CUDA)
  target_sources(treefold_bench PRIVATE collectives.cu cub_peers.cu cuda.cpp cuda_products.cpp cuda_ragged.cpp
    cuda_rig.cpp series.cu)
  target_link_libraries(treefold_bench PRIVATE CUDA::cudart_static)
  if(TARGET CUDA::cublas AND TARGET CUDA::cusparse)
    target_sources(treefold_bench PRIVATE library_peers.cpp)
    target_link_libraries(treefold_bench PRIVATE CUDA::cublas CUDA::cusparse)
    target_compile_definitions(treefold_bench PRIVATE TREEFOLD_BENCH_LIBRARIES)
  endif()
endif()

if(TARGET treefold_opencl_bindings)
  find_package(Boost REQUIRED)
  target_sources(treefold_bench PRIVATE boost_peers.cpp opencl.cpp)
  target_link_libraries(treefold_bench PRIVATE Boost::headers treefold_opencl_bindings)
  target_compile_definitions(treefold_bench PRIVATE TREEFOLD_BENCH_OPENCL)
endif()

if(TREEFOLD_MPI)
  add_executable(treefold_bench_mpi mpi.cpp)
  target_link_libraries(treefold_bench_mpi PRIVATE treefold::mpi)
endif()

# Eigen picks its instructions as it is compiled, so it gets AVX2 and FMA if this machine has them.
include(CheckCXXSourceRuns)
check_cxx_source_runs([[int main() { return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")); }]]
  TREEFOLD_MACHINE_HAS_FMA)
set_source_files_properties(cpu_eigen.cpp PROPERTIES COMPILE_OPTIONS
  "-O3;-DNDEBUG;-ffp-contract=fast;$<$<BOOL:${TREEFOLD_MACHINE_HAS_FMA}>:-mavx2;-mfma>")
# The check of a product must round each step.
set_source_files_properties(cpu_products.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
