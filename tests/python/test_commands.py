import os
import pathlib
import pickle
import signal
import subprocess
import threading

import pytest

import navmend


@pytest.mark.filterwarnings("ignore:.*body blocks")
@pytest.mark.parametrize(
    ("command", "output", "options", "flags"),
    [
        ("check", None, {}, []),
        (
            "repair",
            "out.mcap",
            {"blind": [(30, 60), (170, -170)], "causal": True, "max_fix_error": float("inf")},
            ["--blind=30:60,170:-170", "--causal", "--max-fix-error=inf"],
        ),
        ("convert", "out.gpx", {"stream": "/fix", "seed": None}, ["--stream=/fix"]),
        (
            "train scan",
            "out.model",
            {"blind": (70, 80), "method": "tree", "max_depth": 3},
            ["--blind=70:80", "--method=tree", "--set=max_depth=3"],
        ),
        ("train track", "out.model", {"stream": ["/pose"]}, ["--stream=/pose"]),
        ("forecast", "out.csv", {"stream": "pose", "horizon": 3}, ["--stream=pose", "--horizon=3"]),
        ("watch", "out.csv", {"stream": "/pose"}, ["--stream=/pose"]),
        ("eval scan", None, {"learners": "none"}, ["--learners=none"]),
        ("eval gnss", None, {}, []),
        ("eval track", None, {"stream": "/odom"}, ["--stream=/odom"]),
    ],
)
def test_a_function_does_what_its_command_does(cli, drive, command, output, options, flags):
    outputs = [pathlib.Path(output)] if output else []
    expected = cli(*command.split(), drive, *flags, *(f"-o{path}" for path in outputs))
    written = [path.rename("cli").read_bytes() for path in outputs]

    summary = getattr(navmend, command.replace(" ", "_"))(drive, *outputs, **options)

    if command.startswith("eval"):
        assert errors_in(summary) == errors_in(expected) != []
    else:
        assert summary == expected
    assert [path.read_bytes() for path in outputs] == written


def errors_in(value, key=""):
    """The metres of an evaluation, whose timings differ from run to run."""
    if isinstance(value, dict):
        return [error for name, each in value.items() for error in errors_in(each, name)]
    if isinstance(value, list):
        return [error for each in value for error in errors_in(each, key)]
    return [value] if key.endswith("_m") else []


def test_every_command_has_a_function_that_lists_its_options():
    listing = subprocess.check_output(["navmend", "--help"], text=True)
    lines = listing.split("Commands:\n")[1].split("\n\n")[0].splitlines()
    names = [line[:28].strip().replace(" ", "_") for line in lines if line[2] != " "]
    assert {"check", "eval_gnss", "live"} <= set(names)
    for name in names:
        assert "--config" in getattr(navmend, name).__doc__


def test_simulate_takes_a_map(cli, drive):
    navmend.repair(drive, "out.mcap", save_map="site.yaml")
    cli("simulate", "site.yaml", "-o", "cli.bag", "--duration=2", "--seed=7")
    navmend.simulate("own.bag", "site.yaml", duration=2, seed=7)
    assert pathlib.Path("own.bag").read_bytes() == pathlib.Path("cli.bag").read_bytes()


def test_live_bridges_to_standard_output(drive, capfd):
    navmend.convert(drive, "drive.nmea")
    summary = navmend.live("drive.nmea")
    assert summary["sentences"] > 100
    assert any(
        line.split(",")[6] == "6" for line in capfd.readouterr().out.split() if "GGA" in line
    )


def test_keywords_beat_the_config(drive):
    pathlib.Path("robot.yaml").write_text("streams:\n  /scan: {blind: [[10, 20]]}\n")

    def sectors(**options):
        streams = navmend.repair(drive, config=pathlib.Path("robot.yaml"), **options)["streams"]
        return next(stream["blind_deg"] for stream in streams if stream["kind"] == "scan")

    assert sectors() == [[10, 20]]
    assert sectors(blind=[(40, 50)]) == [[40, 50]]
    assert sectors(blind=[]) == []


@pytest.mark.parametrize(
    ("error", "log", "output", "options"),
    [
        (navmend.InputError, "absent.bag", "out.mcap", {}),
        (navmend.InputError, "bad.csv", "out.csv", {}),
        (navmend.OutputError, "bad.csv", "absent/out.csv", {}),
        (navmend.UsageError, "bad.csv", "bad.csv", {}),
        (navmend.UsageError, "bad.csv", "out.csv", {"max_fix_eror": 3}),
        (navmend.UsageError, "bad.csv", "out.csv", {"max_beam_error": -1}),
    ],
)
def test_errors_have_the_programs_words(error, log, output, options):
    pathlib.Path("bad.csv").write_text("time_s,lat_deg,lon_deg\n0,50,8\n1,fifty,8\n2,50,8\n")
    flags = [f"--set={name}={value}" for name, value in options.items()]
    said = subprocess.run(
        ["navmend", "repair", log, "-o", output, *flags], capture_output=True, text=True
    )
    with pytest.raises(error) as raised:
        navmend.repair(log, output, **options)
    assert f"navmend: {raised.value}\n" == said.stderr
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    assert os.listdir() == ["bad.csv"]


def test_a_name_need_not_be_utf8(drive):
    name = os.fsdecode(b"caf\xe9.gpx")
    navmend.convert(drive, name)
    assert list(navmend.read(name)) == ["/fix"]
    with pytest.raises(navmend.InputError, match=r"caf\\xe9"):
        navmend.read(name, stream="/scan")


def test_a_warning_points_at_the_caller(drive):
    pathlib.Path("cut.mcap").write_bytes(drive.read_bytes()[:-100_000])
    with pytest.warns(navmend.NavmendWarning, match="cut.mcap") as warned:
        navmend.check("cut.mcap")
    assert warned[0].filename == __file__


def test_an_alarm_can_fail_a_watch(drive):
    with pytest.raises(navmend.Error, match="lost"):
        navmend.watch(drive, "alarms.csv", stream="/pose", fail_on_alarm=True)
    assert "lost" in pathlib.Path("alarms.csv").read_text()


def test_another_thread_runs_and_its_ctrl_c_leaves_no_file(hears_ctrl_c):
    """The job would take many seconds, and the thread needs the GIL to end it."""
    started = threading.Event()

    def interrupt():
        started.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        navmend.simulate("long.mcap", duration=20_000, progress=lambda *_: started.set())
    assert os.listdir() == []


def test_progress_can_stop_a_job(drive):
    def give_up(step, share):
        raise TimeoutError(step, share)

    with pytest.raises(TimeoutError, match="Reading"):
        navmend.repair(drive, "out.mcap", progress=give_up)
    assert os.listdir() == []
