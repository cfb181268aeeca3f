"""Times navmend's scan learners beside scikit-learn and XGBoost, on one thread.

    scripts/bench learner-peers [MAP.yaml] [--methods tree,knn]

Both sides learn a third of the beams from the rest, on the first 70% of a drive of the twin, with
the same settings. navmend's times are those of whole commands, which also read CSV, calibrate
bounds and write files; the peers' are those of fit() and predict() alone. The boosting peers need
a model per beam, so they fit a few beams and their costs are scaled up to all.
"""

import argparse
import pickle
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from learner_runs import PAPER_SCANS, PAPER_SECTORS, cpu_seconds, simulate
from sklearn.ensemble import AdaBoostRegressor, BaggingRegressor, RandomForestRegressor
from sklearn.multioutput import MultiOutputRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import threadpool_limits
from xgboost import XGBRegressor

REACH_M = 20.0
LEARNT_SCANS = PAPER_SCANS * 7 // 10


@dataclass(frozen=True)
class Match:
    """navmend's settings, the peer with the same, and the peer's step from beam to beam."""

    settings: str
    peer: Any
    beam_step: int = 1


MATCHES = {
    "tree": Match("", DecisionTreeRegressor(max_depth=20, min_samples_split=16)),
    "bagging": Match("n_estimators=2", BaggingRegressor(n_estimators=2)),
    "forest": Match("n_estimators=20", RandomForestRegressor(20, max_features="sqrt")),
    "adaboost": Match(
        "n_estimators=5", MultiOutputRegressor(AdaBoostRegressor(n_estimators=5)), 70
    ),
    "boost": Match(
        "learning_rate=0.3", XGBRegressor(max_bin=64, colsample_bytree=0.25, n_jobs=1), 22
    ),
    "knn": Match("", KNeighborsRegressor(3, algorithm="brute")),
}


class ByteCounter:
    """Takes a pickle without keeping it: a forest's is a gigabyte."""

    size = 0

    def write(self, data: bytes) -> None:
        self.size += memoryview(data).nbytes


def ranges_in(table: pd.DataFrame) -> pd.DataFrame:
    return table.filter(regex=r"^-?\d").clip(upper=REACH_M).astype(np.float32)


def is_blind(angle: str) -> bool:
    return any(start <= float(angle) <= end for start, end in PAPER_SECTORS)


def play(method: str, ranges: pd.DataFrame, folder: Path) -> None:
    match = MATCHES[method]
    blind = [angle for angle in ranges.columns if is_blind(angle)]
    beams = blind[match.beam_step // 2 :: match.beam_step]
    inputs, targets = ranges.drop(columns=blind).to_numpy(), ranges[beams].to_numpy()
    truth = targets[LEARNT_SCANS:]

    model, filled = folder / "scan.model", folder / "filled.csv"
    job = ["--method", method, "--blind=" + ",".join(f"{a}:{b}" for a, b in PAPER_SECTORS)]
    settings = ["--set", match.settings] if match.settings else []
    fit_s = cpu_seconds("train", "scan", folder / "learn.csv", *job, *settings, "-o", model)
    job += ["--model", str(model), "--max-beam-error", "inf"]
    predict_s = cpu_seconds("repair", folder / "test.csv", *job, "-o", filled)
    predict_s -= cpu_seconds("convert", folder / "test.csv", "-o", folder / "copy.csv")
    error_m = np.abs(ranges_in(pd.read_csv(filled))[beams].to_numpy() - truth).mean()

    with threadpool_limits(1):
        start = time.process_time()
        match.peer.fit(inputs[:LEARNT_SCANS], targets[:LEARNT_SCANS])
        fitted = time.process_time()
        peer_error_m = np.abs(match.peer.predict(inputs[LEARNT_SCANS:]) - truth).mean()
        predicted = time.process_time()
    pickled = ByteCounter()
    pickle.dump(match.peer, pickled, protocol=5)
    scale = len(blind) / len(beams)
    print(
        f"| {method} | {error_m:.3f} / {peer_error_m:.3f}"
        f" | {fit_s:.2f} / {scale * (fitted - start):.2f}"
        f" | {predict_s / len(truth) * 1e6:.0f} /"
        f" {scale * (predicted - fitted) / len(truth) * 1e6:.0f}"
        f" | {model.stat().st_size / 1e6:.1f} / {scale * pickled.size / 1e6:.1f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path, nargs="?", help="the twin's own if not given")
    parser.add_argument("--methods", default=",".join(MATCHES))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        simulate(arguments.map, folder / "drive.csv")
        header, *rows = (folder / "drive.csv").read_text().splitlines(keepends=True)
        (folder / "learn.csv").write_text("".join([header, *rows[:LEARNT_SCANS]]))
        (folder / "test.csv").write_text("".join([header, *rows[LEARNT_SCANS:]]))
        ranges = ranges_in(pd.read_csv(folder / "drive.csv")).fillna(REACH_M)
        print("| navmend / peer | MAE, m | Fit, s | Per scan, us | Model, MB |")
        print("|---|---|---|---|---|")
        for method in arguments.methods.split(","):
            play(method, ranges, folder)


if __name__ == "__main__":
    main()
