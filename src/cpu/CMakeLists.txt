find_package(OpenMP REQUIRED COMPONENTS CXX)
target_sources(treefold PRIVATE backend.cpp)
target_link_libraries(treefold PRIVATE OpenMP::OpenMP_CXX)
