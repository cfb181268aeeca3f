import os
import pathlib
import re
import shutil
import signal

import pytest
from pyspark.sql import SparkSession

import navmend
from navmend import fleet

LOGS = pathlib.Path("logs")
OUT = pathlib.Path("out")
GOOD = ["a/mon.mcap", "a/tue.mcap", "b/january/mon.bag"]


@pytest.fixture(autouse=True)
def logs(in_scratch, record):
    for seed, name in enumerate(GOOD):
        record(LOGS / name, seed, day=seed)
    (LOGS / "a/bad.csv").write_text("time_s,lat_deg,lon_deg\n0,50,8\n1,fifty,8\n2,50,8\n")
    (LOGS / "a/.hidden").write_text("no log")


def statuses(table):
    return dict(zip(table["log"], table["status"], strict=True))


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("[!.]*") if path.is_file())


def test_the_default_is_this_machine(cli):
    on_interrupt = signal.getsignal(signal.SIGINT)

    table = fleet.repair(LOGS, OUT, causal=True)

    assert statuses(table) == {"a/bad.csv": "failed"} | dict.fromkeys(GOOD, "done")
    assert list(table["robot"]) == ["a", "a", "a", "b"]
    assert "bad.csv:3" in table["error"][0]
    assert files_in(OUT) == GOOD
    for row in table[1:].itertuples():
        own = f"cli{pathlib.Path(row.log).suffix}"
        assert (
            row.summary["streams"]
            == cli("repair", LOGS / row.log, "-o", own, "--causal")["streams"]
        )
        assert pathlib.Path(row.output).read_bytes() == pathlib.Path(own).read_bytes()
    assert signal.getsignal(signal.SIGINT) is on_interrupt


@pytest.mark.parametrize(
    ("error", "words", "arguments", "options"),
    [
        (navmend.UsageError, "did you mean causal", (LOGS, OUT), {"casual": True}),
        (navmend.UsageError, "among them", (LOGS, LOGS / "out"), {}),
        (navmend.UsageError, "every log would write its report", (LOGS, OUT), {"report": "r.html"}),
        (navmend.UsageError, "is an address", (LOGS, "s3://bucket/out"), {}),
        (navmend.InputError, "absent.yaml", (LOGS, OUT), {"config": "absent.yaml"}),
        (navmend.InputError, "absent.model", (LOGS, OUT), {"model": "absent.model"}),
        (navmend.InputError, "is no folder", ("absent", OUT), {}),
        (navmend.InputError, "no log that matches", (LOGS, OUT), {"pattern": "*.db3"}),
    ],
)
def test_a_wrong_call_fails_before_any_work(error, words, arguments, options):
    with pytest.raises(error, match=words):
        fleet.repair(*arguments, **options)
    assert not OUT.exists()


@pytest.fixture(scope="class")
def spark():
    settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
    with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
        yield session


class TestInASession:
    def test_a_rerun_does_only_what_has_changed(self, spark, record):
        def done(**options):
            table = fleet.repair(
                LOGS, OUT, master=spark, pattern="*.mcap", config="site.yaml", **options
            )
            assert set(table["status"]) <= {"done", "skipped"}
            assert all(summary["streams"] for summary in table["summary"])
            return list(table["log"][table["status"] == "done"])

        pathlib.Path("site.yaml").write_text("max_fix_error: 9")
        assert done() == GOOD[:2]
        assert done() == done(threads=2) == []
        record(LOGS / GOOD[0], seed=9)
        assert done() == [GOOD[0]]
        (OUT / GOOD[1]).unlink()
        assert done() == [GOOD[1]]
        pathlib.Path("site.yaml").write_text("max_fix_error: 10")
        assert done() == GOOD[:2]
        assert done(causal=True) == GOOD[:2]

    def test_a_rerun_sees_a_change_in_the_image_of_the_configs_map(self, spark):
        def status():
            table = fleet.repair(LOGS, OUT, master=spark, pattern="a/mon.mcap", config="robot.yaml")
            return table["status"][0]

        navmend.repair(LOGS / GOOD[0], "mapped.mcap", save_map="site.yaml")
        pathlib.Path("robot.yaml").write_text("streams: {/scan: {map: site.yaml}}")
        assert [status(), status()] == ["done", "skipped"]
        os.utime("site.pgm", (0, 0))
        assert status() == "done"

    def test_swapped_folders_do_not_replace_the_logs(self, spark):
        fleet.repair(LOGS, OUT, master=spark, pattern="*.mcap")
        recorded = (LOGS / GOOD[0]).read_bytes()
        table = fleet.repair(OUT, LOGS, master=spark)
        assert statuses(table) == dict.fromkeys(GOOD[:2], "failed")
        assert "no fleet job made it" in table["error"][0]
        assert (LOGS / GOOD[0]).read_bytes() == recorded

    def test_a_bag_folder_is_one_log(self, spark):
        (LOGS / "c/run").mkdir(parents=True)
        for part, name in enumerate(GOOD[:2]):
            shutil.copy(LOGS / name, LOGS / f"c/run/run_{part}.mcap")
        table = fleet.repair(LOGS, OUT, master=spark, pattern="c/*", report="{output}.html")
        assert statuses(table) == {"c/run": "done"}
        assert files_in(OUT) == ["c/run.mcap", "c/run.mcap.html"]
        (OUT / "c/run.mcap.html").unlink()
        fleet.repair(LOGS, OUT, master=spark, pattern="c/*", report="{output}.html")
        assert (OUT / "c/run.mcap.html").exists()
        assert len(navmend.read(OUT / "c/run.mcap")["/scan_filled"]["time_s"]) == 400

    def test_each_log_of_a_messy_folder_is_found_once(self, spark):
        (LOGS / "a/metadata.yaml").write_text("serial: 123")
        (LOGS / "a/mon.mcap.html").write_text("<p>A report")
        (LOGS / "a/latest.mcap").symlink_to("tue.mcap")
        (LOGS / "a/up").symlink_to("..")
        odd = os.fsdecode(b"b/caf\xe9.mcap")
        shutil.copy(LOGS / GOOD[0], LOGS / odd)
        table = fleet.watch(LOGS, OUT, master=spark)
        assert statuses(table) == {"a/bad.csv": "failed"} | dict.fromkeys([*GOOD, odd], "done")

    def test_a_log_with_another_track_is_not_trained_on(self, spark):
        poses = navmend.read(LOGS / GOOD[2])["/pose"]
        navmend.convert({"/amcl_pose": poses}, LOGS / "a/wed.mcap")
        table = fleet.train(LOGS, "models", master=spark, pattern="a/*.mcap")
        assert statuses(table) == dict.fromkeys(GOOD[:2], "done") | {"a/wed.mcap": "failed"}
        assert "usual one is /pose" in table["error"][2]

    def test_two_logs_never_share_an_output(self, spark):
        shutil.copy(LOGS / GOOD[0], LOGS / "a/mon")
        table = fleet.repair(LOGS, OUT, master=spark, pattern="a/mon*")
        assert statuses(table) == {"a/mon": "failed", "a/mon.mcap": "failed"}
        assert "would both be written" in table["error"][0]

    def test_each_robot_is_watched_with_its_own_model(self, spark, cli):
        shutil.copy(LOGS / GOOD[1], LOGS / "a/tue_copy.mcap")

        trained = fleet.train(LOGS, "models", master=spark, stream="/odom")
        watched = fleet.watch(LOGS, OUT, master=spark, stream="/odom", model="models/{robot}.model")

        failed = {"a/bad.csv": "failed", "a/tue_copy.mcap": "failed"}
        assert statuses(trained) == failed | dict.fromkeys(GOOD, "done")
        assert "the same time as in a/tue.mcap" in trained["error"][3]
        cli("train", "track", LOGS / GOOD[0], LOGS / GOOD[1], "--stream=/odom", "-o", "a.model")
        assert pathlib.Path("models/a.model").read_bytes() == pathlib.Path("a.model").read_bytes()
        expected = cli(
            "watch", LOGS / GOOD[2], "--stream=/odom", "--model=models/b.model", "-o", "b.csv"
        )
        row = watched.set_index("log").loc[GOOD[2]]
        assert row["summary"]["routine_s"] == expected["routine_s"]
        assert pathlib.Path(row["output"]).read_text() == pathlib.Path("b.csv").read_text()
        again = fleet.train(LOGS, "models", master=spark, stream="/odom")
        assert statuses(again) == failed | dict.fromkeys(GOOD, "skipped")

    def test_alarms_are_counted(self, spark):
        table = fleet.watch(LOGS, OUT, master=spark).set_index("log")
        for name in GOOD:
            lines = pathlib.Path(table["output"][name]).read_text().splitlines()
            assert table["alarms"][name] == len(lines) - 1 > 0

    def test_scan_models_are_trained(self, spark):
        fleet.train(LOGS, "models", "scan", master=spark, blind=(70, 80), method="tree")
        assert sorted(name for name in os.listdir("models") if name[0] != ".") == [
            "a.model",
            "b.model",
        ]
        assert navmend.repair(LOGS / GOOD[0], model="models/a.model", method="tree")["streams"]

    def test_the_manuals_example_runs(self, spark):
        page = (pathlib.Path(__file__).parents[2] / "docs/fleet.md").read_text()
        names = {}
        exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
        assert statuses(names["watched"])[GOOD[2]] == "done"
        assert pathlib.Path("repaired/a/mon.mcap.html").exists()
