#include "../parameters.hpp"
#include "navmend/jobs/node.hpp"
#include "program.hpp"
#include "roscpp_transport.hpp"

int main(int argc, char** argv) {
  using namespace navmend;
  const jobs::Command command = jobs::node_command(
      "navmend-ros1",
      "# With the sectors that `navmend check` saved\n"
      "navmend-ros1 --config robot.yaml\n"
      "# Each option is also a private parameter, and each topic can be remapped\n"
      "navmend-ros1 scan:=/front/scan _blind:=30:60,170:-170 _max_beam_error:=0.3",
      [](Monitor& /*monitor*/) { return ros1::connect(); });

  return cli::run_program([&] {
    // Help, and a mistyped flag, need no master.
    const std::vector<std::string> flags = ros1::init(argc, argv);
    cli::Invocation by_flags = cli::parse_arguments(command, flags);
    if (by_flags.command == nullptr) return by_flags;
    return cli::parse_arguments(command, cli::with_parameters(ros1::read_parameters(), flags));
  });
}
