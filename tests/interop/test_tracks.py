"""navmend's NMEA, GPX and KML in gpsbabel, and gpsbabel's in navmend."""

import csv
from datetime import UTC, datetime

from harness import InteropTest

START_S = 1_700_000_000
FORMATS = ["nmea", "gpx", "kml"]


def position_deg(second):
    """South and west, where signs get lost."""
    return -33.5 + 8e-5 * second, -70.25 + 6e-5 * second


class Gpsbabel(InteropTest):
    def write_fixes(self, seconds):
        rows = ["{},{:.9f},{:.9f},900.5\n".format(START_S + t, *position_deg(t)) for t in seconds]
        (self.folder / "in.csv").write_text("time_s,lat_deg,lon_deg,alt_m\n" + "".join(rows))
        return "in.csv"

    def track_points(self, path):
        """Each point's position, by its second."""
        kind = path.suffix[1:]
        self.run_tool("gpsbabel", "-t", "-i", kind, "-f", path, "-o", "unicsv,utc=0", "-F", "b.csv")
        points = {}
        for row in csv.DictReader((self.folder / "b.csv").read_text().splitlines()):
            when = datetime.strptime(f"{row['Date']} {row['Time']}", "%Y/%m/%d %H:%M:%S")
            second = when.replace(tzinfo=UTC).timestamp() - START_S
            points[second] = float(row["Latitude"]), float(row["Longitude"])
        return points

    def assert_on_the_road(self, points, seconds, within_deg):
        self.assertEqual(sorted(points), list(seconds))
        for second, position in points.items():
            for found, wanted in zip(position, position_deg(second), strict=True):
                self.assertAlmostEqual(found, wanted, delta=within_deg)

    def test_reads_our_tracks(self):
        for kind in FORMATS:
            with self.subTest(kind=kind):
                out = self.navmend("convert", self.write_fixes(range(50)), f"o.{kind}")
                self.assert_on_the_road(self.track_points(out), range(50), 1e-6)

    def test_reads_a_bridged_track(self):
        log = self.write_fixes([*range(100), *range(105, 150)])
        for kind in FORMATS:
            with self.subTest(kind=kind):
                out = self.navmend("repair", log, f"o.{kind}", "--estimates-as", "fix")
                self.assert_on_the_road(self.track_points(out), range(150), 1e-5)

    def test_writes_what_navmend_reads(self):
        ours = self.navmend("convert", self.write_fixes(range(50)), "o.gpx")
        for kind, options in [("nmea", ""), ("gpx", ""), ("kml", ",track=1")]:
            with self.subTest(kind=kind):
                theirs = f"theirs.{kind}"
                self.run_tool(
                    "gpsbabel", "-t", "-i", "gpx", "-f", ours, "-x", "track,fix=3d",
                    "-o", kind + options, "-F", theirs,
                )  # fmt: skip
                rows = self.navmend("convert", theirs, "back.csv").read_text().splitlines()
                points = {
                    float(row["time_s"]) - START_S: (float(row["lat_deg"]), float(row["lon_deg"]))
                    for row in csv.DictReader(rows)
                }
                self.assert_on_the_road(points, range(50), 1e-5)  # Its NMEA has 3 decimals.
