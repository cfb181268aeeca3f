#include "program.hpp"

int main(int argc, char** argv) {
  return navmend::cli::run_program([&] { return navmend::cli::parse_arguments(argc, argv); });
}
