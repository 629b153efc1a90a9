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
  add_library(treefold_cub_peers OBJECT cub_peers.cu newest_cub.cu)
  set_target_properties(treefold_cub_peers PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(treefold_cub_peers PUBLIC
    $<TARGET_PROPERTY:treefold::treefold,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(treefold_cub_peers PUBLIC CUDA::cudart_static)

  set(TREEFOLD_NEWEST_CCCL "" CACHE PATH "A newer CCCL to compare with too: the folder that holds cub/")
  if(TREEFOLD_NEWEST_CCCL)
    if(NOT EXISTS "${TREEFOLD_NEWEST_CCCL}/cub/version.cuh")
      message(FATAL_ERROR "TREEFOLD_NEWEST_CCCL is ${TREEFOLD_NEWEST_CCCL}, which has no cub/version.cuh")
    endif()
    # With the same names, the linker would keep only one version of each inline function.
    # libcu++ has no setting for it, but lives in the inline namespace __4.
    set_source_files_properties(newest_cub.cu PROPERTIES
      INCLUDE_DIRECTORIES "${TREEFOLD_NEWEST_CCCL}"
      COMPILE_DEFINITIONS
        "TREEFOLD_BENCH_NEWEST_CCCL;THRUST_CUB_WRAPPED_NAMESPACE=newest;__4=__newest")
  endif()

  add_library(treefold_bench_cub MODULE cub_module.cpp)
  target_link_libraries(treefold_bench_cub PRIVATE treefold_cub_peers)

  target_sources(treefold_bench PRIVATE collectives.cu cuda.cpp cuda_products.cpp cuda_ragged.cpp cuda_rig.cpp
    series.cu)
  target_link_libraries(treefold_bench PRIVATE treefold_cub_peers)
  add_dependencies(treefold_bench treefold_bench_cub)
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
  add_executable(treefold_bench_mpi mpi.cpp report.cpp)
  target_link_libraries(treefold_bench_mpi PRIVATE treefold::mpi nlohmann_json::nlohmann_json)
endif()

# Eigen picks its instructions as it is compiled, so it gets AVX2 and FMA if this machine has them.
include(CheckCXXSourceRuns)
check_cxx_source_runs([[int main() { return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")); }]]
  TREEFOLD_MACHINE_HAS_FMA)
set_source_files_properties(cpu_eigen.cpp PROPERTIES COMPILE_OPTIONS
  "-O3;-DNDEBUG;-ffp-contract=fast;$<$<BOOL:${TREEFOLD_MACHINE_HAS_FMA}>:-mavx2;-mfma>")
# The check of a product must round each step.
set_source_files_properties(cpu_products.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
