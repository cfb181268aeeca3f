"""Times navmend on bags that it simulates, beside rosbags-convert.

scripts/bench bags [convert] [memory] [scaling] [--repeats N] [--folder DIR]

convert  Half an hour's drive, between the three formats.
memory   Repairs a 5 GB bag, most of it camera images, and discards the output.
scaling  Repairs a drive, and one ten times as long.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rosbags import rosbag1
from rosbags.typesys import Stores, get_typestore

NAVMEND = Path(__file__).parents[1] / "build" / "navmend"
ROSBAGS_CONVERT = Path(sys.executable).with_name("rosbags-convert")
PAIRS = [("bag", "mcap"), ("bag", "db3"), ("mcap", "bag"), ("db3", "mcap"), ("mcap", "db3")]


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


def run(*words: object) -> Cost:
    """GNU time measures the memory, since a child of this process would inherit its peak."""
    before, start_s = os.times(), time.perf_counter()
    done = subprocess.run(
        ["/usr/bin/time", "--format=%M", *map(str, words)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    wall_s, after = time.perf_counter() - start_s, os.times()
    cpu_s = sum(after[2:4]) - sum(before[2:4])
    return Cost(wall_s, cpu_s, int(done.stderr.split()[-1]) * 1024 / 1e6)


def best(repeats: int, out: Path, *words: object) -> Cost:
    """The quickest of a few runs that each write `out`."""
    costs = []
    for _ in range(repeats):
        costs.append(run(*words))
        if out.is_dir():
            shutil.rmtree(out)
        else:
            out.unlink()
    return min(costs)


def simulated(path: Path, duration_s: int) -> Path:
    run(NAVMEND, "simulate", "-o", path, "--duration", duration_s)
    return path


def convert(folder: Path, repeats: int) -> None:
    drive = simulated(folder / "drive.mcap", 1800)
    for ending in ("bag", "db3"):
        run(NAVMEND, "convert", drive, "-o", drive.with_suffix(f".{ending}"))
    print(f"Converting {drive.stat().st_size / 1e6:.0f} MB: wall seconds (CPU seconds)")
    for source, target in PAIRS:
        log, out = drive.with_suffix(f".{source}"), folder / f"out.{target}"
        ours = best(repeats, out, NAVMEND, "convert", log, "-o", out)
        out = out if target == "bag" else folder / "out"
        storage = "mcap" if target == "mcap" else "sqlite3"
        theirs = best(
            repeats, out, ROSBAGS_CONVERT, "--src", log, "--dst", out, "--dst-storage", storage
        )
        print(
            f"  {source:>4} to {target:<4}  navmend {ours.wall_s:.2f} ({ours.cpu_s:.2f})"
            f"  rosbags-convert {theirs.wall_s:.2f} ({theirs.cpu_s:.2f})"
            f"  {theirs.wall_s / ours.wall_s:.1f} ({theirs.cpu_s / ours.cpu_s:.1f}) times as fast"
        )


def with_camera(drive: Path, path: Path) -> Path:
    """The drive, with a 1280 x 720 colour image after each scan."""
    store, image_type = get_typestore(Stores.ROS1_NOETIC), "sensor_msgs/msg/Image"
    stamp = store.types["builtin_interfaces/msg/Time"](0, 0)
    header = store.types["std_msgs/msg/Header"](0, stamp, "camera")
    pixels = np.random.default_rng(1).integers(0, 256, 720 * 1280 * 3, np.uint8)
    image = store.types[image_type](header, 720, 1280, "rgb8", 0, 1280 * 3, pixels)
    frame = store.serialize_ros1(image, image_type)
    with rosbag1.Reader(drive) as reader, rosbag1.Writer(path) as writer:
        camera = writer.add_connection("/camera", image_type, typestore=store)
        links = {
            link.id: writer.add_connection(
                link.topic, link.msgtype, msgdef=link.msgdef.data, md5sum=link.digest
            )
            for link in reader.connections
        }
        for link, time_ns, data in reader.messages():
            writer.write(links[link.id], time_ns, data)
            if link.topic == "/scan":
                writer.write(camera, time_ns, frame)
    return path


def memory(folder: Path, repeats: int) -> None:
    log = with_camera(simulated(folder / "drive.bag", 182), folder / "camera.bag")
    cost = min(
        run(NAVMEND, "repair", log, "-o", os.devnull, "--format", "bag") for _ in range(repeats)
    )
    print(
        f"Repairing {log.stat().st_size / 1e9:.1f} GB: {cost.peak_mb:.0f} MB at most,"
        f" {cost.wall_s:.1f} s ({cost.cpu_s:.1f} s of CPU)"
    )


def scaling(folder: Path, repeats: int) -> None:
    out, costs = folder / "out.mcap", []
    for duration_s in (180, 1800):
        cost = best(
            repeats, out, NAVMEND, "repair", simulated(folder / "in.mcap", duration_s), "-o", out
        )
        costs.append(cost)
        print(
            f"Repairing {duration_s} s: {cost.wall_s:.2f} s ({cost.cpu_s:.2f} s of CPU),"
            f" {cost.peak_mb:.0f} MB at most"
        )
    short, long = costs
    print(f"  {long.wall_s / short.wall_s:.1f} ({long.cpu_s / short.cpu_s:.1f}) times as long")


def main() -> None:
    parts: dict[str, Callable[[Path, int], None]] = {
        f.__name__: f for f in (convert, memory, scaling)
    }
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--repeats", type=int, default=3, help="the quickest run counts")
    parser.add_argument("--folder", help="for the files, which take up to 5 GB")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    for name in arguments.parts:
        with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
            parts[name](Path(folder), arguments.repeats)


if __name__ == "__main__":
    main()
