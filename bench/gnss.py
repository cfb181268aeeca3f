"""Times `navmend repair` on a day of 10 Hz NMEA, beside a Kalman filter from FilterPy.

    scripts/bench gnss [LOG...]

The day is made up: a winding drive that loses 5 s of fixes every minute. For each real LOG, it also
counts how often the fix that ended an outage lay within the live bound.
"""

import argparse
import json
import math
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import reduce
from operator import xor
from pathlib import Path

import numpy as np
from filterpy.common import kinematic_kf

NAVMEND = Path(__file__).resolve().parents[1] / "build" / "navmend"
RATE_HZ = 10
DAY_EPOCHS = 86_400 * RATE_HZ
PEER_EPOCHS = 20_000  # FilterPy's time for these is scaled up to the day.
METRES_PER_DEG = 111_200
KNOT_MPS = 1852 / 3600


def is_lost(epoch: int) -> bool:
    return 50 <= epoch / RATE_HZ % 60 < 55


def drive(epochs: int) -> Iterator[tuple[float, float, float, float]]:
    """East and north in metres with a receiver's noise, speed, and course in degrees."""
    noise = random.Random(1)
    east_m = north_m = 0.0
    for epoch in range(epochs):
        time_s = epoch / RATE_HZ
        speed_mps = 10 + 4 * math.sin(time_s / 9)
        course_rad = time_s / 200 + math.sin(time_s / 13)
        east_m += speed_mps * math.sin(course_rad) / RATE_HZ
        north_m += speed_mps * math.cos(course_rad) / RATE_HZ
        heard_m = east_m + noise.gauss(0, 0.05), north_m + noise.gauss(0, 0.05)
        yield *heard_m, speed_mps, math.degrees(course_rad) % 360


def sentence(body: str) -> str:
    return f"${body}*{reduce(xor, body.encode()):02X}\r\n"


def minutes(angle_deg: float, digits: int) -> str:
    whole, rest = divmod(round(angle_deg * 60e5), 6_000_000)
    return f"{whole:0{digits}}{rest / 1e5:08.5f}"


def write_day(path: Path) -> None:
    with path.open("w", newline="") as file:
        for epoch, (east_m, north_m, speed_mps, course_deg) in enumerate(drive(DAY_EPOCHS)):
            if is_lost(epoch):
                continue
            minute, tenths = divmod(epoch, 60 * RATE_HZ)
            clock = f"{minute // 60:02}{minute % 60:02}{tenths / RATE_HZ:05.2f}"
            lat_deg = 48 + north_m / METRES_PER_DEG
            lon_deg = 11 + east_m / METRES_PER_DEG / math.cos(math.radians(48))
            place = f"{minutes(lat_deg, 2)},N,{minutes(lon_deg, 3)},E"
            motion = f"{speed_mps / KNOT_MPS:.3f},{course_deg:.2f}"
            file.write(sentence(f"GNRMC,{clock},A,{place},{motion},010625,,,A"))
            file.write(sentence(f"GNGGA,{clock},{place},1,12,0.80,512.3,M,47.1,M,,"))


def time_repair(log: Path, *flags: str) -> str:
    usage = log.with_name("usage")
    timer: list[Path | str] = ["time", "-f", "%e %U %S %M", "-o", usage]
    command: list[Path | str] = [*timer, NAVMEND, "repair", log, *flags]
    subprocess.run([*command, "-o", log.with_name("out.nmea")], check=True, capture_output=True)
    wall_s, user_s, system_s, peak_kb = map(float, usage.read_text().split())
    return f"{wall_s:6.1f} s, {user_s + system_s:5.1f} s of CPU, {peak_kb / 1024:.0f} MB"


def time_filterpy_s() -> float:
    """The paper's 3D filter alone, on positions that are already in metres and in memory."""
    positions_m = [np.array([east_m, north_m, 0]) for east_m, north_m, _, _ in drive(PEER_EPOCHS)]
    kalman = kinematic_kf(dim=3, order=1, dt=1 / RATE_HZ)
    start = time.process_time()
    for epoch, position_m in enumerate(positions_m):
        kalman.predict()
        if not is_lost(epoch):
            kalman.update(position_m)
    return (time.process_time() - start) * DAY_EPOCHS / PEER_EPOCHS


def print_real_coverage(logs: list[Path], scratch: Path) -> None:
    covered: list[bool] = []
    for log in logs:
        command: list[Path | str] = [NAVMEND, "repair", log, "--causal", "--json"]
        run = subprocess.run([*command, "-o", scratch / "out.csv"], check=True, capture_output=True)
        own = [
            outage["return_error_m"] <= outage["return_bound_m"]
            for stream in json.loads(run.stdout)["streams"]
            for outage in stream.get("outages", [])
            if outage["return_error_m"] is not None
        ]
        print(f"{log.name}: {sum(own)} of {len(own)} outages ended within the bound")
        covered += own
    if logs:
        print(f"In all: {sum(covered)} of {len(covered)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=Path)
    logs = parser.parse_args().logs
    with tempfile.TemporaryDirectory() as folder:
        day = Path(folder) / "day.nmea"
        write_day(day)
        print(f"A day at {RATE_HZ} Hz, {day.stat().st_size / 1e6:.0f} MB of NMEA")
        print(f"navmend repair --causal {time_repair(day, '--causal')}")
        print(f"navmend repair          {time_repair(day)}")
        print(f"FilterPy, filter alone  {time_filterpy_s():6.1f} s of CPU")
        print_real_coverage(logs, Path(folder))


if __name__ == "__main__":
    main()
