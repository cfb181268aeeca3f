import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import navmend


def assert_same(table, expected, atol=0.0):
    for name in expected:
        if np.asarray(expected[name]).dtype.kind == "f":
            assert_allclose(table[name], expected[name], rtol=1e-15, atol=atol, err_msg=name)
        else:
            assert_array_equal(table[name], expected[name], err_msg=name)


@pytest.mark.parametrize("stream", ["/fix", "/imu", "/odom", "/truth"])
def test_a_table_has_the_columns_of_its_csv_file(drive, tables, stream):
    navmend.convert(drive, "out.csv", stream=stream)
    assert_same(tables[stream], pd.read_csv("out.csv"), atol=1e-5)


def test_scans_are_a_matrix(drive, tables):
    navmend.convert(drive, "out.csv", stream="/scan")
    expected, scans = pd.read_csv("out.csv"), tables["/scan"]
    assert_same(scans, expected.iloc[:, :4], atol=1e-6)
    assert_allclose(scans["angles_deg"], expected.columns[4:].astype(float), atol=1e-4)
    assert_allclose(scans["ranges_m"], expected.iloc[:, 4:], rtol=1e-6)
    assert not scans["bounds_m"].any()


def test_read_picks_streams(drive):
    assert list(navmend.read(drive, stream=["fix", "/tf:odom:base_link"])) == [
        "/fix",
        "/tf:odom:base_link",
    ]
    with pytest.raises(navmend.InputError, match="has no stream /gps"):
        navmend.read(drive, stream="/gps")


@pytest.mark.parametrize("causal", [False, True])
def test_tables_are_repaired_like_their_file(drive, tables, causal):
    navmend.repair(drive, "out.mcap", causal=causal)
    expected = navmend.read("out.mcap")

    as_recorded = {name: tables[name] for name in ("/odom", "/imu", "/fix", "/scan")}
    made = navmend.repair(as_recorded, causal=causal)["output"]

    assert list(made) == ["/fix_bridged", "/scan_filled", "/scan_masked"]
    assert_array_equal(made["/scan_masked"]["ranges_m"], expected["/scan_masked"]["ranges_m"])
    filled, fixes = made["/scan_filled"], made["/fix_bridged"]
    is_close = np.isclose(
        filled["ranges_m"], expected["/scan_filled"]["ranges_m"], atol=0.01, equal_nan=True
    )
    assert is_close.mean() > 0.99
    assert (filled["bounds_m"] > 0).mean() > 0.1
    assert_array_equal(
        filled["ranges_m"][filled["bounds_m"] == 0],
        tables["/scan"]["ranges_m"][filled["bounds_m"] == 0],
    )
    assert "estimated" in fixes["origin"]
    assert_same(
        fixes,
        {name: expected["/fix_bridged"][name] for name in ("origin", "lat_deg", "lon_deg")},
        atol=1e-7,  # A centimetre, as for the beams: the scans aid the bridge.
    )


def test_estimates_stay_marked_in_a_bag(tables, blind):
    made = navmend.repair(tables, blind=blind)["output"]
    navmend.convert(tables | made, "out.mcap")
    stored = navmend.read("out.mcap")
    assert_array_equal(stored["/scan_filled"]["bounds_m"], made["/scan_filled"]["bounds_m"])
    assert_array_equal(stored["/scan"]["ranges_m"], tables["/scan"]["ranges_m"])
    assert_array_equal(stored["/fix_bridged"]["origin"], made["/fix_bridged"]["origin"])


def straight_drive():
    """North at 1e-5 degrees a second, with the fixes of 60 to 64 s lost."""
    time_s = np.delete(np.arange(100.0), range(60, 65))
    return {"time_s": time_s, "lat_deg": 50 + 1e-5 * time_s, "lon_deg": 8.0}


@pytest.mark.parametrize(
    "held",
    [
        dict,
        pd.DataFrame,
        lambda table: pd.DataFrame(table).to_records(index=False),
        lambda table: pd.DataFrame(table).to_dict("list"),
        lambda table: [table],
        lambda table: {"/fix": pd.DataFrame(table)},
    ],
)
def test_any_kind_of_table_is_bridged(held):
    fixes = navmend.repair(held(straight_drive()))["output"]["/fix_bridged"]
    assert_array_equal(np.flatnonzero(fixes["origin"] == "estimated"), range(60, 65))
    assert_allclose(fixes["lat_deg"], 50 + 1e-5 * np.arange(100), atol=1e-7, rtol=0)
    assert (fixes["bound_m"][60:65] > 0).all()


def test_what_is_no_measurement_is_not_taken_for_one():
    fixes = {
        "time_s": range(6),
        "lat_deg": np.ma.array([50, np.nan, 50, 50, 50, 50], mask=[0, 0, 1, 0, 0, 0]),
        "lon_deg": 8,
        "quality": [1, 1, 1, 0, 6, np.nan],
        "bound_m": [np.nan] * 5 + [2.0],
    }
    navmend.convert(fixes, "out.csv")
    origins = ["measured", "missing", "missing", "missing", "estimated", "estimated"]
    assert list(pd.read_csv("out.csv")["origin"]) == origins
    navmend.convert(pd.read_csv("out.csv"), "again.csv")
    assert list(pd.read_csv("again.csv")["origin"]) == origins


def test_tables_and_files_are_merged(drive, tables):
    navmend.convert(drive, "wheels.csv", stream="/odom")
    assert navmend.watch([tables["/pose"], "wheels.csv"])["used_wheels"]


@pytest.mark.parametrize("command", [navmend.forecast, navmend.watch])
def test_a_track_job_returns_the_table_that_it_would_write(drive, tables, command):
    navmend.convert(drive, "wheels.csv", stream="/odom")
    navmend.convert(drive, "poses.csv", stream="/pose")
    command(["poses.csv", "wheels.csv"], "out.csv")
    expected = pd.read_csv("out.csv")
    assert len(expected) > 0
    assert_same(command([tables["/pose"], tables["/odom"]])["output"], expected, atol=1e-5)


def test_a_steady_drive_is_forecast():
    time_s = np.arange(50) / 10
    ahead = navmend.forecast({"time_s": time_s, "x_m": 2 * time_s, "y_m": 1}, horizon=3)["output"]
    assert_array_equal(ahead["step"][-3:], [1, 2, 3])
    assert_allclose(ahead["x_m"][-3:], [10, 10.2, 10.4], atol=1e-3)


SCAN = {"time_s": [0, 1], "angles_deg": [0, 1, 2], "ranges_m": np.ones((2, 3))}


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"x_m": [1], "y_m": [1]}, "time_s is missing"),
        ({"time_s": [1], "lat": [1]}, "its columns tell no kind"),
        ({"time_s": [], "x_m": [], "y_m": []}, "is empty"),
        ({"time_s": [0, 1], "x_m": [1], "y_m": 0}, r"x_m has the shape \(1,\)"),
        ({"time_s": [0], "x_m": ["far"], "y_m": 0}, "x_m is not an array of numbers"),
        ({"time_s": [0, 1.7e12], "x_m": 0, "y_m": 0}, "row 1: .* expected seconds"),
        ({"time_s": np.float32([1.7e9]), "x_m": 0, "y_m": 0}, "time_s is float32"),
        ({"time_s": [0, np.nan], "x_m": [0, 1], "y_m": 0}, "row 1: a time is missing"),
        (
            {"time_s": [0, np.nan], "angles_deg": [0, 1], "ranges_m": [[1, 2], [3, np.nan]]},
            "row 1: a time is missing",
        ),
        ({"time_s": [0], "x_m": 0, "y_m": 0, "bound_m": 1}, "bound_m marks estimates"),
        ({"time_s": [0], "lat_deg": 5e8, "lon_deg": 8}, "is no place in degrees"),
        ({"time_s": [0], "lat_deg": 50, "lon_deg": 8, "origin": "guess"}, "origin is 'guess'"),
        ({"time_s": [0], "lat_deg": 50, "lon_deg": 8, "quality": 300}, "quality cannot be 300"),
        (
            SCAN | {"ranges_m": np.ones((3, 2))},
            r"ranges_m has the shape \(3, 2\): expected \(2, 3\)",
        ),
        (SCAN | {"angles_deg": [0, 1, 9]}, "even steps"),
        ({"time_s": [0], "ranges_m": [[1, 2]]}, "angles_deg is missing"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(table, words):
    with pytest.raises(navmend.InputError, match=f"table 1: .*{words}"):
        navmend.check(table)


def test_a_bare_array_is_no_log():
    with pytest.raises(navmend.UsageError, match="name the columns"):
        navmend.check(np.zeros((5, 3)))


def test_an_unknown_column_is_not_dropped_in_silence():
    with pytest.warns(navmend.NavmendWarning, match="has no altitude"):
        navmend.check(straight_drive() | {"altitude": 3})


@pytest.mark.parametrize(
    "changed",
    [
        lambda frame: frame.set_index("time_s"),
        lambda frame: frame.rename(columns=str.upper),
        lambda frame: frame.reindex([*range(10), -1, *range(10, 95)]),
        lambda frame: frame.convert_dtypes().assign(suspect=pd.array([pd.NA] * 95, "boolean")),
        lambda frame: frame.assign(hdop=pd.Series([pd.NA] * 95, dtype=object)),
        lambda frame: frame.assign(time_s=pd.to_timedelta(frame["time_s"], "s")),
        lambda frame: frame.assign(time_s=pd.to_datetime(frame["time_s"], unit="s")),
        lambda frame: frame.assign(
            time_s=pd.to_datetime(frame["time_s"], unit="s", utc=True).dt.tz_convert("Etc/GMT-2")
        ),
    ],
)
def test_a_frame_as_pandas_gives_it_has_the_clean_result(changed):
    clean = navmend.repair(straight_drive())["output"]["/fix_bridged"]
    made = navmend.repair(changed(pd.DataFrame(straight_drive())))["output"]
    assert_same(made["/fix_bridged"], clean)


@pytest.mark.parametrize("order", [np.arange(95)[::-1], np.random.default_rng(1).permutation(95)])
def test_rows_out_of_order_are_sorted(order):
    with pytest.warns(navmend.NavmendWarning, match="sorted by time"):
        made = navmend.repair(pd.DataFrame(straight_drive()).iloc[order])["output"]
    assert_same(made["/fix_bridged"], navmend.repair(straight_drive())["output"]["/fix_bridged"])


def test_scans_may_be_a_column_of_arrays():
    frame = pd.DataFrame({"time_s": [0, 1], "ranges_m": [np.ones(3), np.full(3, 2.0)]})
    navmend.convert(dict(frame) | {"angles_deg": [0, 1, 2]}, "out.csv")
    assert_array_equal(navmend.read("out.csv")["/scan"]["ranges_m"], [[1, 1, 1], [2, 2, 2]])


def test_an_option_for_text_is_not_ignored():
    with pytest.raises(navmend.UsageError, match="time_unit is for text files"):
        navmend.check(straight_drive(), time_unit="ms")


def test_a_forecast_never_passes_for_measured_poses(tables):
    with pytest.raises(navmend.InputError, match="marks estimates"):
        navmend.convert(navmend.forecast(tables["/pose"])["output"], "out.csv")


def test_a_repairs_tables_are_saved_as_they_come():
    navmend.convert(navmend.repair(straight_drive())["output"], "out.gpx")
    assert (navmend.read("out.gpx")["/fix"]["origin"] == "estimated").sum() == 5


def test_poses_from_tf_get_a_topic_in_a_bag(tables):
    navmend.convert({"/tf:odom:base_link": tables["/tf:odom:base_link"]}, "out.mcap")
    stored = navmend.read("out.mcap")["/tf/odom/base_link"]
    assert_array_equal(stored["x_m"], tables["/tf:odom:base_link"]["x_m"])
