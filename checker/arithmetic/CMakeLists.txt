add_library(treefold_check_arithmetic STATIC
  approximations.cpp bit_fields.cpp carries.cpp comparisons.cpp computation.cpp float_arithmetic.cpp
  float_conversions.cpp float_format.cpp float_signs.cpp integer_arithmetic.cpp integer_conversions.cpp
  integer_products.cpp logic.cpp moves.cpp rounding.cpp)
target_link_libraries(treefold_check_arithmetic PUBLIC treefold_check_ptx)
# Loops over lanes vectorise only if they need not set errno or keep the order of floating-point exceptions.
target_compile_options(treefold_check_arithmetic PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
