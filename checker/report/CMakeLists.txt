add_library(treefold_check_report STATIC card.cpp channel.cpp demangled.cpp finding.cpp)
target_include_directories(treefold_check_report PUBLIC ..)
target_link_libraries(treefold_check_report PRIVATE nlohmann_json::nlohmann_json)
# Messages are few, so optimising the JSON library takes longer than it could ever save.
set_property(SOURCE channel.cpp PROPERTY COMPILE_OPTIONS -O0)
