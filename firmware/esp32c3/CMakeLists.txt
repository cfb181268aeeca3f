# The ESP-IDF project. docs/firmware.md has the wiring and the steps.
cmake_minimum_required(VERSION 3.22)
set(COMPONENTS main)
include($ENV{IDF_PATH}/tools/cmake/project.cmake)
project(navmend)
