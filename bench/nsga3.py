"""NSGA-III on DTLZ2 beside pymoo: 3 objectives, 92 individuals, 250 generations, 91 lines.

scripts/bench nsga3 [--runs N]
"""

import argparse
import statistics
import subprocess
import time
from pathlib import Path

from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.indicators.igd import IGD
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.util.ref_dirs import get_reference_directions

RUNS_PROGRAM = Path(__file__).resolve().parent.parent / "build" / "bench" / "nsga3_runs"

Run = tuple[float, float]  # CPU seconds and IGD.


def navmend_run(seed: int) -> Run:
    done = subprocess.run([RUNS_PROGRAM, str(seed)], check=True, capture_output=True, text=True)
    seconds, igd = done.stdout.split()
    return float(seconds), float(igd)


def pymoo_run(seed: int) -> Run:
    lines = get_reference_directions("das-dennis", 3, n_partitions=12)
    problem = get_problem("dtlz2", n_var=12, n_obj=3)
    start = time.process_time()
    result = minimize(problem, NSGA3(ref_dirs=lines, pop_size=92), ("n_gen", 250), seed=seed)
    seconds = time.process_time() - start
    return seconds, float(IGD(problem.pareto_front(lines))(result.F))


def report(name: str, runs: list[Run]) -> float:
    """Prints a line, and returns the median time."""
    seconds = statistics.median(run[0] for run in runs)
    igds = sorted(run[1] for run in runs)
    print(
        f"{name:8} {1000 * seconds:7.1f} ms   IGD best {igds[0]:.2e}, "
        f"median {statistics.median(igds):.2e}, worst {igds[-1]:.2e}"
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=11)
    seeds = range(1, parser.parse_args().runs + 1)
    ours = report("navmend", [navmend_run(seed) for seed in seeds])
    theirs = report("pymoo", [pymoo_run(seed) for seed in seeds])
    print(f"navmend is {theirs / ours:.0f} times faster")


if __name__ == "__main__":
    main()
