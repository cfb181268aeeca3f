// navmend's side of bench/nsga3.py: prints the CPU seconds and the IGD of a run for each seed.

#include <fmt/core.h>

#include <ctime>
#include <string>

#include "navmend/pareto/dtlz2.hpp"

int main(int argc, char** argv) {
  using namespace navmend::pareto;
  for (int i = 1; i < argc; ++i) {
    const std::clock_t start = std::clock();
    const Front front = optimize(Optimizer::kNsga3, dtlz2(), {92, 250, std::stoull(argv[i])});
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    fmt::print("{} {}\n", seconds, igd(front, dtlz2_targets()));
  }
}
