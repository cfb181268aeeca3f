"""Asks an independent localizer, MRPT's pf-localization, what blind sectors and filling do to it.

scripts/bench scan-localization [--seeds N] [--seconds S]

The robot drives through the twin's factory floor among five people. The localizer's map comes from
whole scans at their true poses. Each drive is then localized from its whole scans, and with a third
and three quarters of the view hidden: raw (the body echoes), masked, and filled causally.
"""

import argparse
import configparser
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]

NAVMEND = Path(__file__).parents[1] / "build" / "navmend"
MRPT_DEMO = Path("/usr/share/mrpt/config_files/pf-localization/localization_demo.ini")
HIDDEN = {"a third": [(30, 60), (120, 150), (-150, -120), (-60, -30)], "3/4": [(45, 315)]}
BEAMS, REACH_M, BODY_M = 360, 20, 0.3
ANGLES_DEG = np.arange(BEAMS) * 360 / BEAMS - 180
SCANS_PER_UPDATE = 5  # Like AMCL, which waits for the robot to move.
SCANNER_AHEAD_M = 0.05


def run(folder: Path, *words: object) -> str:
    command = [str(word) for word in words]
    return subprocess.check_output(command, cwd=folder, stdin=subprocess.DEVNULL, text=True)


def ranges_in(table: Path) -> Array:
    return np.array(pd.read_csv(table).iloc[:, 4 : 4 + BEAMS], dtype=float)


def simulate(folder: Path, seed: int, seconds: int, people: int) -> tuple[Array, Array, Array]:
    """Writes whole.csv. Returns its ranges, and the scanner's true and odometry poses."""
    flags = [f"--seed={seed}", f"--duration={seconds}", f"--people={people}", f"--beams={BEAMS}"]
    flags += ["--occluders=none", "--set", "sweep=false"]
    run(folder, NAVMEND, "simulate", "-o", "drive.mcap", *flags)
    run(folder, NAVMEND, "convert", "drive.mcap", "-o", "whole.csv", "--stream=/scan")
    run(folder, NAVMEND, "convert", "drive.mcap", "-o", "truth.csv", "--stream=/truth")
    scans, truth = pd.read_csv(folder / "whole.csv"), pd.read_csv(folder / "truth.csv")
    x, y, yaw = (
        np.interp(scans["time_s"], truth["time_s"], column)
        for column in [truth["x_m"], truth["y_m"], np.unwrap(truth["yaw_rad"])]
    )
    poses = np.c_[x + SCANNER_AHEAD_M * np.cos(yaw), y + SCANNER_AHEAD_M * np.sin(yaw), yaw]
    return ranges_in(folder / "whole.csv"), poses, np.array(scans.iloc[:, 1:4], dtype=float)


def write_carmen(path: Path, ranges_m: Array, poses: Array) -> None:
    """MRPT spreads the beams evenly about the heading, so the one at -180 degrees is left out."""
    step_rad = 2 * np.pi / BEAMS
    aperture_rad = (BEAMS - 2) * step_rad
    head = (
        f"ROBOTLASER1 0 {-aperture_rad / 2} {aperture_rad} {step_rad} {REACH_M} 0.01 0 {BEAMS - 1}"
    )
    with path.open("w") as file:
        for number, (row, pose) in enumerate(zip(ranges_m, poses, strict=True)):
            beams = " ".join(f"{value:.3f}" for value in np.where(np.isfinite(row), row, 0)[1:])
            place = " ".join(f"{value:.5f}" for value in pose)
            print(head, beams, 0, place, place, "0 0 0 0 0", number, "twin", number, file=file)


def localize(folder: Path, ranges_m: Array, truth: Array, odometry: Array) -> float:
    """The mean position error in metres, with MRPT's demo settings but for a known start."""
    ranges_m, truth, odometry = (rows[::SCANS_PER_UPDATE] for rows in [ranges_m, truth, odometry])
    write_carmen(folder / "drive.log", ranges_m, odometry)
    run(folder, "carmen2rawlog", "-w", "-q", "-i", "drive.log", "-o", "drive.rawlog")

    config = configparser.ConfigParser(
        inline_comment_prefixes=["//"], comment_prefixes=["//", "#", ";"], interpolation=None
    )
    config.read(MRPT_DEMO)
    x, y, yaw_deg = truth[0, 0], truth[0, 1], np.degrees(truth[0, 2])
    experiment = {
        "map_file": "site.simplemap",
        "rawlog_file": "drive.rawlog",
        "logOutput_dir": "out",
    }
    experiment |= {"particles_count": "1000", "init_PDF_mode": "1", "3DSceneFrequency": "-1"}
    experiment["SHOW_PROGRESS_3D_REAL_TIME"] = "false"
    for axis, middle, half in [("x", x, 0.2), ("y", y, 0.2), ("yaw_deg", yaw_deg, 5)]:
        experiment[f"init_PDF_min_{axis}"] = str(middle - half)
        experiment[f"init_PDF_max_{axis}"] = str(middle + half)
    config.read_dict(
        {
            "LocalizationExperiment": experiment,
            "KLD_options": {"KLD_maxSampleSize": "1000"},
            "MetricMap_occupancyGrid_00_likelihoodOpts": {"LF_decimation": "4"},
        }
    )
    with (folder / "pf.ini").open("w") as file:
        config.write(file)
    printed = run(folder, "pf-localization", "pf.ini")
    found = np.array(re.findall(r"PDF estimation: \(([-.\d]+),([-.\d]+),", printed), dtype=float)
    return float(np.hypot(*(found - truth[:, :2]).T).mean())


def versions(folder: Path, whole_m: Array, sectors: list[tuple[int, int]]) -> dict[str, Array]:
    hidden = np.any([(ANGLES_DEG - start) % 360 <= end - start for start, end in sectors], axis=0)
    blind = ",".join(f"{start}:{end}" for start, end in sectors)
    run(folder, NAVMEND, "repair", "whole.csv", "-o", "filled.csv", f"--blind={blind}", "--causal")
    return {
        "raw": np.where(hidden, BODY_M, whole_m),
        "masked": np.where(hidden, np.nan, whole_m),
        "filled": ranges_in(folder / "filled.csv"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=120)
    args = parser.parse_args()
    errors_m: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ranges_m, truth, _ = simulate(folder, 1000, 900, people=0)
        write_carmen(folder / "site.log", ranges_m[::20], truth[::20])
        run(folder, "carmen2simplemap", "-q", "-i", "site.log", "-o", "site.simplemap")
        for seed in range(1, args.seeds + 1):
            ranges_m, truth, odometry = simulate(folder, seed, args.seconds, people=5)
            errors_m["whole"].append(localize(folder, ranges_m, truth, odometry))
            for share, sectors in HIDDEN.items():
                for name, version_m in versions(folder, ranges_m, sectors).items():
                    error_m = localize(folder, version_m, truth, odometry)
                    errors_m[f"{share} hidden, {name}"].append(error_m)
    print("Mean position error in cm, then by seed")
    for name, errors in errors_m.items():
        print(f"{name:24}{100 * np.mean(errors):7.1f}  ", *(f"{100 * e:6.1f}" for e in errors))


if __name__ == "__main__":
    main()
