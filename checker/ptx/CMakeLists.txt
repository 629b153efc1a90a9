add_library(treefold_check_ptx STATIC
  declarations.cpp fat_binary.cpp mnemonic.cpp operands.cpp parse_body.cpp parse_module.cpp tokens.cpp)
target_include_directories(treefold_check_ptx PUBLIC ..)
