"""What the benchmarks of the scan learners share: the paper's sizes, and running navmend."""

import json
import resource
import subprocess
from pathlib import Path
from typing import Any

NAVMEND = Path(__file__).resolve().parent.parent / "build" / "navmend"
PAPER_SCANS = 30_200
PAPER_SECTORS = [(-150, -120.5), (-60, -30.5), (30, 59.5), (120, 149.5)]
SCANS_PER_S = 10


def navmend(*words: object) -> Any:
    """Runs a command, and returns its summary."""
    command = [str(word) for word in [NAVMEND, *words, "--json"]]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def cpu_seconds(*words: object) -> float:
    """Of a command on one thread."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    navmend(*words, "--threads", 1)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def simulate(site: Path | None, output: Path, *words: object, scans: int = PAPER_SCANS) -> None:
    """A drive of a robot with no body, so that every beam has a truth."""
    duration = ["--duration", scans / SCANS_PER_S]
    sites = [site] if site else []
    navmend("simulate", *sites, *duration, "--occluders", "none", *words, "-o", output)
