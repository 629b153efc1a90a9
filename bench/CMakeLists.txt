find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB cpu_sources CONFIGURE_DEPENDS cpu*.cpp)
add_executable(treefold_bench main.cpp report.cpp ${cpu_sources})
target_link_libraries(treefold_bench PRIVATE
  treefold::treefold CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb OpenMP::OpenMP_CXX)
