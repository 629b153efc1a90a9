# The library's own CUDA tests, linked again with the stand-in runtime, which comes first and so is the one used.
function(treefold_link_for_checker name tests)
  add_executable(${name} $<TARGET_OBJECTS:${tests}> ${PROJECT_SOURCE_DIR}/checker/command/cuda/device_properties.cpp)
  target_link_libraries(${name} PRIVATE treefold_check_runtime treefold_test_support ${ARGN})
  add_dependencies(${name} treefold_cli)
endfunction()

function(treefold_check_tests name label program filter)
  add_test(NAME checked.${name} COMMAND treefold_cli check --linked --budget 1T --
    $<TARGET_FILE:${program}> --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(checked.${name} PROPERTIES LABELS ${label} ENVIRONMENT TREEFOLD_REQUIRE_CUDA=1 TIMEOUT 3600 COST 100)
endfunction()

treefold_link_for_checker(treefold_checked_conformance treefold_conformance)
treefold_link_for_checker(treefold_checked_cuda_tests treefold_cuda_tests GTest::gtest_main)
treefold_link_for_checker(treefold_checked_custom treefold_custom_nvcc GTest::gtest_main)

set(slow "Shapes.*/cuda:KnownFaults.*/cuda:RaggedGiants.*/cuda:RaggedTypes.*/cuda:RaggedLayouts.*/cuda")
treefold_check_tests(conformance checked treefold_checked_conformance "*/cuda-Large*:${slow}")
treefold_check_tests(long_arrays large treefold_checked_conformance "${slow}")
# Tilings has the small tiles, and every strategy.
treefold_check_tests(tilings checked treefold_checked_cuda_tests "Tilings.*:Presorting.*")
treefold_check_tests(collectives checked treefold_checked_cuda_tests "Warp.*:Block.EveryKind*-Warp.Many*")
treefold_check_tests(every_collective large treefold_checked_cuda_tests "Warp.Many*:Block.EverySize")
treefold_check_tests(custom large treefold_checked_custom "*/cuda-*Billion*:*Past32Bits*")
