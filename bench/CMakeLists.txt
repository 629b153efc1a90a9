find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_executable(treefold_bench main.cpp report.cpp cpu.cpp)
target_link_libraries(treefold_bench PRIVATE
  treefold::treefold CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb OpenMP::OpenMP_CXX)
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
