# The ROS nodes have the same flags, help and messages.
add_library(navmend_cli STATIC arguments.cpp help.cpp program.cpp terminal.cpp)
target_compile_definitions(navmend_cli PRIVATE NAVMEND_VERSION="${PROJECT_VERSION}")
target_include_directories(navmend_cli INTERFACE .)
target_link_libraries(navmend_cli PUBLIC navmend::jobs PRIVATE CLI11::CLI11)

add_executable(navmend main.cpp)
target_link_libraries(navmend PRIVATE navmend_cli)
set_target_properties(navmend PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CLI11 runs once a process, and takes three times as long to compile with optimisation.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
