# Debian's bare-metal compiler for the ESP32-C3's instruction set, with picolibc.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR riscv32)
set(CMAKE_CXX_COMPILER riscv64-unknown-elf-g++)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_EXECUTABLE_SUFFIX_CXX .elf)

# It comes without a C++ library. The headers of Arm's serve, and nothing of the library is linked.
file(GLOB headers /usr/include/newlib/c++/*)
list(GET headers -1 headers)
set(CMAKE_CXX_FLAGS_INIT "--specs=picolibc.specs -march=rv32imc -mabi=ilp32 \
-isystem ${headers} -isystem ${headers}/arm-none-eabi/thumb/v6-m/nofp")
set(CMAKE_CXX_LINK_EXECUTABLE
    "riscv64-unknown-elf-gcc <FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES> -lm")
