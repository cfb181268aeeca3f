import pathlib
import runpy
import sys
import types
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from rosbags.highlevel import AnyReader

import navmend

EXAMPLE = pathlib.Path(__file__).parents[2] / "examples/python/rclpy_node.py"


def rows_of(tables):
    """(stream, row) in the order of time, with a scan or a fix after what aids it."""
    rows = [
        (
            stream,
            {
                name: column if name == "angles_deg" else column[index]
                for name, column in table.items()
            },
        )
        for stream, table in tables.items()
        for index in range(len(table["time_s"]))
    ]
    return sorted(
        rows, key=lambda each: (round(each[1]["time_s"], 6), each[0] in ("/scan", "/fix"))
    )


def replay(engine, tables):
    made = [each for stream, row in rows_of(tables) for each in engine.push(stream, **row)]
    return made + engine.finish()


def column(made, stream, name):
    return np.array([row[name] for each, row in made if each == stream])


def messages_of(bag):
    with AnyReader([pathlib.Path(bag)]) as reader:
        return [
            (link.topic, link.msgtype, time_ns, bytes(data))
            for link, time_ns, data in reader.messages()
        ]


def test_rows_give_what_a_causal_repair_gives(tables, blind):
    log = {name: tables[name] for name in ("/scan", "/fix", "/imu", "/odom")}
    expected = navmend.repair(log, blind=blind, causal=True)
    engine = navmend.Engine(blind=blind)
    engine.declare("/fix", "fix")

    made = replay(engine, log)

    for stream, table in expected["output"].items():
        for name in table.keys() - {"angles_deg"}:
            assert_array_equal(column(made, stream, name), table[name], err_msg=f"{stream} {name}")
    assert (
        engine.summary()["/scan"]["estimated_beams"]
        == (column(made, "/scan_filled", "bounds_m") > 0).sum()
        > 0
    )


def test_a_followed_stream_gives_forecasts_and_alarms(tables):
    log = {name: tables[name] for name in ("/odom", "/pose")}
    engine = navmend.Engine(horizon=3)
    engine.follow("/pose")

    made = replay(engine, log)

    assert_allclose(
        column(made, "/pose_forecast", "x_m").ravel(),
        navmend.forecast(log, horizon=3)["output"]["x_m"],
    )
    settled = column(made, "/pose_alarm", "settled")
    assert settled.sum() == (~settled).sum() > 0
    assert_array_equal(column(made, "/pose_alarm", "end_s") > 0, settled)
    assert_array_equal(
        column(made, "/pose_alarm", "kind")[settled],
        navmend.watch(log, horizon=3)["output"]["kind"],
    )


def test_a_followed_pose_is_held_against_the_scans_and_a_map(tmp_path):
    bag, known = tmp_path / "lost.mcap", tmp_path / "known.yaml"
    navmend.simulate(bag, duration=20, beams=180, fault="wrong_start", save_map=known)
    log = navmend.read(bag, stream=["/scan", "/tf:map:base_link"])
    engine = navmend.Engine(map=known, blind="none")
    engine.follow("/tf:map:base_link")

    made = replay(engine, log)

    assert column(made, "/tf:map:base_link_alarm", "kind")[0] == "lost"
    assert column(made, "/tf:map:base_link_fit", "lost")[-1]


def test_a_followed_streams_section_names_its_model(tables, tmp_path):
    navmend.train_track(tables["/pose"], tmp_path / "robot.model", horizon=2)
    (tmp_path / "robot.yaml").write_text("streams:\n  /pose:\n    model: robot.model\n")
    engine = navmend.Engine(config=tmp_path / "robot.yaml")
    engine.follow("/pose")
    replay(engine, {"/pose": tables["/pose"]})
    assert engine.summary()["/pose"]["horizon"] == 2


def test_the_clock_drives_an_outage():
    engine = navmend.Engine()
    for second in range(60):
        engine.push("/gps", time_s=second, lat_deg=50 + 1e-5 * second, lon_deg=8)
    made = engine.advance_to(62.9)
    assert_array_equal(column(made, "/gps_bridged", "time_s"), [60, 61, 62])
    assert set(column(made, "/gps_bridged", "origin")) == {"estimated"}
    assert_allclose(
        column(made, "/gps_bridged", "lat_deg"), [50.0006, 50.00061, 50.00062], atol=1e-6, rtol=0
    )


@pytest.mark.filterwarnings("ignore:.*body blocks")
def test_a_scanners_section_gives_its_model(drive, tables):
    navmend.train_scan(drive, "front.model", blind=(70, 80), method="knn")
    pathlib.Path("robot.yaml").write_text("streams:\n  front: {model: front.model}\n")
    scan = rows_of({"/scan": tables["/scan"]})[0][1]
    engine = navmend.Engine(config="robot.yaml")
    scan["ranges_m"] = np.where((scan["angles_deg"] > 60) & (scan["angles_deg"] < 77), np.inf, 5)
    masked = dict(engine.push("/front", **scan))["/front_masked"]
    assert_allclose(masked["angles_deg"][np.isnan(masked["ranges_m"])], range(70, 77, 2), atol=1e-3)
    with pytest.warns(navmend.NavmendWarning, match="/rear has no sectors"):
        engine.push("/rear", **scan)


def test_threads_may_share_an_engine(tables, blind):
    engine = navmend.Engine(blind=blind)
    scans = [row for _, row in rows_of({"/scan": tables["/scan"]})[:50]]

    def ranges_of(stream):
        made = [each for scan in scans for each in engine.push(stream, **scan)]
        return column(made, f"{stream}_filled", "ranges_m")

    with ThreadPoolExecutor() as pool:
        front, rear = pool.map(ranges_of, ["/front", "/rear"])
    assert front.shape == (50, 180)
    assert_array_equal(front, rear)


def test_a_row_takes_numpys_and_pandass_values():
    made = navmend.Engine().push(
        "/fix",
        time_s=np.timedelta64(2500, "ms"),
        lat_deg=np.float32(50),
        lon_deg=8,
        hdop=pd.NA,
        alt_m=None,
    )
    fix = dict(made)["/fix_bridged"]
    assert (fix["time_s"], fix["lat_deg"], fix["origin"]) == (2.5, 50, "measured")
    assert np.isnan([fix["hdop"], fix["alt_m"]]).all()


def test_misuse_is_refused():
    engine = navmend.Engine()
    engine.push("/a", time_s=0, x_m=0, y_m=0)
    with pytest.raises(navmend.InputError, match="/a: .*has no yaw"):
        engine.push("/a", time_s=1, x_m=0, y_m=0, yaw=1)
    with pytest.raises(navmend.UsageError, match="/a is a pose stream"):
        engine.push("/a", time_s=1, lat_deg=50, lon_deg=8)
    engine.finish()
    with pytest.raises(navmend.UsageError, match="finished"):
        engine.advance_to(2)
    with pytest.raises(navmend.InputError, match="absent.model"):
        navmend.Engine(model="absent.model")
    with pytest.raises(navmend.InputError, match="/scan: the bytes are no"):
        navmend.RosEngine().push("/scan", "sensor_msgs/msg/LaserScan", b"\0\1\0\0cut")


def test_ros_messages_give_those_of_a_causal_repair(drive, blind):
    navmend.repair(drive, "out.mcap", blind=blind, causal=True)
    engine = navmend.RosEngine(blind=blind)
    engine.declare("/fix", "fix")
    made = []
    for topic, kind, time_ns, data in messages_of(drive):
        made += engine.push(topic, kind, data, time_ns / 1e9)
    made += engine.finish()

    expected = messages_of("out.mcap")
    for topic in ("/scan_masked", "/scan_bound", "/scan_filled", "/fix_bridged"):
        own = [data for each, data in made if each == topic]
        assert own and own == [data for each, _, _, data in expected if each == topic], topic


def test_the_rclpy_example_publishes_a_causal_repair(drive):
    """rclpy is not packaged, so a stand-in feeds the node's raw subscriptions from a bag."""
    navmend.check(drive, save_config="robot.yaml")
    navmend.repair(drive, "out.mcap", config="robot.yaml", causal=True)
    callbacks, published = {}, {}

    def subscribe(kind, topic, callback, qos, raw):
        callbacks[topic] = callback if raw else None

    def advertise(kind, topic, qos):
        return types.SimpleNamespace(publish=published.setdefault(topic, []).append)

    def spin(node):
        for topic, _, _, data in messages_of(drive):
            callbacks.get(topic, len)(data)

    node = types.SimpleNamespace(create_subscription=subscribe, create_publisher=advertise)
    modules = {
        "rclpy": mock.Mock(create_node=lambda name: node, spin=spin),
        "rclpy.qos": mock.Mock(),
    }
    for package, name in [
        ("sensor_msgs", "LaserScan"),
        ("tf2_msgs", "TFMessage"),
    ]:
        kind = type(name, (), {"__module__": f"{package}.msg._generated"})
        modules |= {package: mock.Mock(), f"{package}.msg": mock.Mock(**{name: kind})}
    with mock.patch.dict(sys.modules, modules):
        runpy.run_path(str(EXAMPLE))

    assert len(published) == 3
    for topic, own in published.items():
        assert own == [data for each, _, _, data in messages_of("out.mcap") if each == topic], topic
