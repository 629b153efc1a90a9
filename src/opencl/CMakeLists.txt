file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/kernels kernels/*.cl kernels/*.h)
list(TRANSFORM kernels PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/kernels/ OUTPUT_VARIABLE paths)
list(APPEND kernels collectives.cl)
list(APPEND paths ${PROJECT_SOURCE_DIR}/include/treefold/collectives.cl)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DNAMES=${kernels}" "-DPATHS=${paths}" -DOUTPUT=${embedded}
    -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake VERBATIM)
add_custom_target(treefold_embedded DEPENDS ${embedded})
add_dependencies(treefold treefold_embedded)
target_sources(treefold PRIVATE ${embedded} recipe.cpp)

if(TREEFOLD_OPENCL)
  target_sources(treefold PRIVATE
    addresses.cpp axpby.cpp backend.cpp contract.cpp faults.cpp keys.cpp lines.cpp loader.cpp operators.cpp
    plan.cpp probe.cpp programs.cpp queue.cpp segments.cpp task.cpp user_source.cpp)
  # Only the headers: the loader is opened at run time.
  target_include_directories(treefold SYSTEM PRIVATE ${TREEFOLD_OPENCL_HEADERS})
  target_link_libraries(treefold PRIVATE ${CMAKE_DL_LIBS})
else()
  target_sources(treefold PRIVATE absent.cpp)
endif()
