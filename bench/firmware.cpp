// The desktop's time for the job that bench/firmware.py counts on rv32imc.

#include <benchmark/benchmark.h>

#include "../firmware/qemu/paper_job.hpp"

namespace {

template <class Run>
void paper_job(benchmark::State& state, Run run) {
  navmend::firmware::PaperJob job;
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(run(job));
    benchmark::DoNotOptimize(job);
  }
}

BENCHMARK_CAPTURE(paper_job, six_windows, [](auto& job) { return job.run(false); });
BENCHMARK_CAPTURE(paper_job, every_window, [](auto& job) { return job.run(true); });
BENCHMARK_CAPTURE(paper_job, with_bounds, [](auto& job) { return job.run_with_bounds(); });

}  // namespace

BENCHMARK_MAIN();
