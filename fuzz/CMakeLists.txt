# The libFuzzer targets, one for each NAME.cpp here. They need clang, so this is a project of its
# own; scripts/fuzz builds and runs it.
cmake_minimum_required(VERSION 3.22)
project(navmend_fuzz VERSION 0.1.0 LANGUAGES C CXX)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH PROJECT_SOURCE_DIR)

set(CMAKE_BUILD_TYPE None)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(NAVMEND_SANITIZE address,undefined,fuzzer-no-link)
include(../cmake/compiler.cmake)
include(../cmake/dependencies.cmake)
include(../cmake/module.cmake)
add_subdirectory(../src src EXCLUDE_FROM_ALL)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_include_directories(fuzz_${name} PRIVATE ../src)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)

  # A target links the modules that it includes.
  file(STRINGS ${source} modules REGEX "^#include \"[a-z]+/")
  list(TRANSFORM modules REPLACE "^#include \"(navmend/)?([a-z]+)/.*" "navmend::\\2")
  target_link_libraries(fuzz_${name} PRIVATE ${modules})
endforeach()
