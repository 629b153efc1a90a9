if(TREEFOLD_CUDA)
  target_sources(treefold PRIVATE
    sum.cu product.cu extremum.cu arg_extremum.cu truth.cu
    norm.cu log_sum_exp.cu dot.cu deviation.cu counted.cu recurrence.cu
    segments/sums.cu segments/products.cu segments/comparisons.cu segments/statistics.cu segments/sparse.cu
    axpby.cu crosswise.cu faults.cu find_runs.cu presort.cu sort_keys.cu sort_pairs.cu windows.cu
    backend.cpp probe.cpp scratch.cpp)
  target_link_libraries(treefold PRIVATE CUDA::cudart_static)
else()
  target_sources(treefold PRIVATE absent.cpp)
endif()
