// Reads a log once and prints its count of samples, so that bench/text.py times reading alone.
#include <cstdio>
#include <exception>

#include "navmend/io/log.hpp"

int main(int argc, char** argv) {
  using namespace navmend;
  try {
    std::size_t samples = 0;
    const io::Log log({argv + 1, argv + argc}, {}, silent_monitor());
    log.read("Reading", {/*values=*/true, /*raw=*/false}, [&](Sample&& /*sample*/) { ++samples; });
    std::printf("%zu samples\n", samples);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
