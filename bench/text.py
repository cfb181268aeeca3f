"""Times navmend on text logs that it makes, beside gpsbabel and pandas.

scripts/bench text

gpx    Converts two hours of 10 Hz NMEA to GPX.
scans  Reads a table of 720-beam scans. navmend's time is its whole process, pandas' its one call.
day    Reads a day of 10 Hz NMEA.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from bags import NAVMEND, best, run

READ_LOG = NAVMEND.parent / "bench" / "read_log"
REPEATS = 3
RATE_HZ = 10
START_S = 1_700_000_000


def nmea_log(folder: Path, hours: int) -> Path:
    """GGA and RMC of a car that wanders."""
    count = hours * 3600 * RATE_HZ
    walk = np.random.default_rng(1).normal(0, 1e-6, (2, count)).cumsum(axis=1)
    fixes = {"time_s": START_S + np.arange(count) / RATE_HZ, "lat_deg": 46.5 + walk[0]}
    fixes |= {"lon_deg": 7.25 + walk[1], "alt_m": (900 + 1e4 * walk[0]).round(1)}
    table = pd.DataFrame(fixes).assign(speed_mps=9.26, course_deg=36.9, hdop=0.9, satellites=12)
    table.round({"time_s": 1, "lat_deg": 7, "lon_deg": 7}).to_csv(folder / "fixes.csv", index=False)
    run(NAVMEND, "convert", folder / "fixes.csv", "-o", folder / "drive.nmea")
    return folder / "drive.nmea"


def reading_cpu_s(log: Path) -> float:
    return min(run(READ_LOG, log).cpu_s for _ in range(REPEATS))


def compare(job: str, ours_s: float, peer: str, theirs_s: float) -> None:
    print(f"{job}: {ours_s:.2f} s of CPU, {peer} {theirs_s:.2f} s: {theirs_s / ours_s:.1f} times")


def gpx(folder: Path) -> None:
    log, out = nmea_log(folder, 2), folder / "out.gpx"
    ours = best(REPEATS, out, NAVMEND, "convert", log, "-o", out)
    theirs = best(REPEATS, out, "gpsbabel", "-i", "nmea", "-f", log, "-o", "gpx", "-F", out)
    compare("NMEA to GPX", ours.cpu_s, "gpsbabel", theirs.cpu_s)


def scans(folder: Path) -> None:
    count, beams = 10_000, 720
    rooms = np.random.default_rng(1).normal(0, 0.1, (count, beams)).cumsum(axis=1)
    table = pd.DataFrame((abs(4 + rooms) + 0.2).round(3), columns=np.arange(beams) / 2)
    table.insert(0, "time_s", START_S + np.arange(count) / RATE_HZ)
    table.to_csv(folder / "scans.csv", index=False)
    theirs_s = []
    for _ in range(REPEATS):
        start_s = time.process_time()
        pd.read_csv(folder / "scans.csv")
        theirs_s.append(time.process_time() - start_s)
    compare(f"{count} scans", reading_cpu_s(folder / "scans.csv"), "pandas", min(theirs_s))


def day(folder: Path) -> None:
    log = nmea_log(folder, 24)
    print(f"A day of NMEA, {log.stat().st_size / 1e6:.0f} MB: {reading_cpu_s(log):.2f} s of CPU")


def main() -> None:
    for part in (gpx, scans, day):
        with tempfile.TemporaryDirectory() as folder:
            part(Path(folder))


if __name__ == "__main__":
    main()
