# The tests of the embedded modules, cross-built for a Raspberry Pi. scripts/suites/firmware runs
# them under qemu-aarch64. There, char is unsigned and the maths library is another.
cmake_minimum_required(VERSION 3.22)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
project(navmend_arm64 LANGUAGES CXX)
include(../../firmware/sources.cmake)

set(CMAKE_CXX_STANDARD 17)
include_directories(${navmend_includes} ..)
add_library(portable STATIC ${navmend_sources})
target_compile_options(portable PRIVATE ${navmend_options} -Wall -Wextra -Werror)

# Debian ships GoogleTest's sources for builds like this one.
set(googletest /usr/src/googletest)
add_library(gmock_main STATIC ${googletest}/googletest/src/gtest-all.cc
            ${googletest}/googlemock/src/gmock-all.cc ${googletest}/googlemock/src/gmock_main.cc)
target_include_directories(gmock_main
  PUBLIC ${googletest}/googletest/include ${googletest}/googlemock/include
  PRIVATE ${googletest}/googletest ${googletest}/googlemock)

file(GLOB tests CONFIGURE_DEPENDS ../core/*.cpp ../nmea/*.cpp ../gnss/*.cpp ../relay/*.cpp)
add_executable(embedded_test ${tests})
target_include_directories(embedded_test SYSTEM PRIVATE /usr/include/eigen3)
target_link_libraries(embedded_test PRIVATE portable gmock_main -static)
