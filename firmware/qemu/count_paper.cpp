// Counts the instructions of the paper's job.

#include "qemu/machine.hpp"
#include "qemu/paper_job.hpp"

namespace navmend::firmware {
namespace {

PaperJob job;

template <class Run>
void count(std::string_view name, Run run) {
  const std::uint32_t start = machine::instructions();
  const int recovered = run();
  machine::report(name, machine::instructions() - start);
  machine::report("recovered", recovered);
}

}  // namespace
}  // namespace navmend::firmware

int main() {
  using namespace navmend::firmware;
  machine::mark_stack();
  count("six_windows", [] { return job.run(/*every_window=*/false); });
  count("every_window", [] { return job.run(/*every_window=*/true); });
  count("with_bounds", [] { return job.run_with_bounds(); });
  machine::power_off();
}
