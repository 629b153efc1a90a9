# `treefold check`. It includes nothing from the library, and building it takes nothing from CUDA's toolkit.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

foreach(part report ptx arithmetic machine findings runtime command)
  add_subdirectory(${part})
endforeach()
