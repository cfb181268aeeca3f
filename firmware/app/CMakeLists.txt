# The portable part of the firmware, built for the host so that tests/firmware/ can run it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(navmend_firmware STATIC EXCLUDE_FROM_ALL ${sources})
add_library(navmend::firmware ALIAS navmend_firmware)
target_include_directories(navmend_firmware PUBLIC ..)
target_link_libraries(navmend_firmware PUBLIC navmend::relay)
target_compile_options(navmend_firmware PRIVATE -fno-exceptions -Wdouble-promotion)
set_property(GLOBAL APPEND PROPERTY NAVMEND_MODULES firmware)
