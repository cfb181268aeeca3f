#include <zlib.h>

#include "navmend/io/map_file.hpp"
#include "text_support.hpp"

namespace navmend::io::text_test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string kCleanFixes =
    "time_s,lat_deg,lon_deg\n1700000000.25,46.5,-7.25\n1700000001.25,46.5,-7.25\n";

void expect_clean_fixes(const std::string& bytes, const ReadOptions& options = {}) {
  SCOPED_TRACE(bytes);
  const std::vector<Fix> fixes = values_in<Fix>(bytes, options);
  ASSERT_EQ(fixes.size(), 2U);
  EXPECT_EQ(to_ns(fixes[0].time), 1'700'000'000'250'000'000);
  EXPECT_EQ(to_ns(fixes[1].time), 1'700'000'001'250'000'000);
  EXPECT_DOUBLE_EQ(fixes[1].lat_deg, 46.5);
  EXPECT_DOUBLE_EQ(fixes[1].lon_deg, -7.25);
  EXPECT_EQ(fixes[1].origin, Origin::kMeasured);
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long files run over several lines.
TEST(TextTables, ReadAsPeopleSaveThem) {
  for (const std::string& bytes : std::vector<std::string>{
           kCleanFixes,
           "\xEF\xBB\xBFTime;Latitude;Longitude\r\n1700000000,25;46,5;-7,25\r\n1700000001,25;46,5;-"
           "7,25",
           "Run 3, by the "
           "lake\n\nt,LAT,lng,\n,,,\n1700000000250,46.5,-7.25,\n\n1700000001250,46.5,-7.25,\nEnd\n",
           "timestamp\tlat\tlon\r1700000000250000\t46.5\t-7.25\r1700000001250000\t46.5\t-7.25\r",
           "\"stamp\", \"lat\", \"lon\"\n1.70000000025e18, \"46,5\", "
           "\"\u22127,25\"\n1700000001250000000, \"46,5\", \"-7,25\"\n",
           "time,lat,lon\n2023-11-14T22:13:20.25Z,46.5,-7.25\n2023-11-14 "
           "23:13:21.250+01:00,46.5,-7.25\n",
           "date,time,lat,N/S,lon,E/W\n11/14/2023,10:13:20.25 "
           "PM,46.5,N,7.25,W\n11/14/2023,10:13:21.25 PM,46.5,N,7.25,W\n",
           "time;lat;lon\n14.11.2023 22:13:20,25;46\u00B030'N;7\u00B015'W\n14 Nov 2023 "
           "22:13:21.25;46\u00B030'N;7\u00B015'W\n",
           "sec,nanosec,lat,lon\n1700000000,250000000,46.5,-7.25\nsec,nanosec,lat,lon\n1700000001,"
           "250000000,46.5,-7.25\n",
           "time,lat,lon\nms,-,deg\n\"1,700,000,000,250\",46.5,-7.25\n\"1,700,000,001,250\",46.5,"
           "-7.25\n"}) {
    expect_clean_fixes(bytes);
  }
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(TextTables, ReadGzipAndUtf16) {
  const test::Scratch scratch;
  gzFile file = ::gzopen((scratch / "packed").c_str(), "wb");
  ::gzputs(file, kCleanFixes.c_str());
  ::gzclose(file);
  expect_clean_fixes(scratch.read("packed"));
  std::string wide = "\xFF\xFE";
  for (const char c : kCleanFixes) wide += {c, '\0'};
  expect_clean_fixes(wide);
}

TEST(TextTables, ReadUnitSignsInLatin1AsInUtf8) {
  for (const char* bytes :
       {"time (\xB5s);x;y;yaw (\xB0)\n500;1;2;3\n", "time (\u00B5s);x;y;yaw\n500;1;2;3\u00B0\n",
        "time (\xB5s);x;y;yaw\n500;1;2;3\xB0\n"}) {
    const Pose pose = values_in<Pose>(bytes).at(0);
    EXPECT_EQ(to_ns(pose.time), 500'000) << bytes;
    EXPECT_DOUBLE_EQ(pose.yaw_rad, radians(3.0)) << bytes;
  }
}

TEST(TextTables, RefuseAnAccountantsNegativeNumber) {
  for (const char* bytes :
       {"time_s,x,y\n0,(1.5),2\n", "time_s,x,y\n0,1.5-,2\n", "time_s,lat,lon\n0,46,7.25-\n",
        "time_s,(10),0,10\n0,1,2,3\n", "time_s,10-,0,10\n0,1,2,3\n"}) {
    EXPECT_THAT(refusal_of(bytes), HasSubstr("is not a number")) << bytes;
  }
}

TEST(TextTables, NameTheFlagThatSettlesADoubt) {
  const std::pair<std::string, std::string> doubts[] = {
      {"time,x,y\n0,1,2\n100,1,2\n200,1,2\n", "--time-unit"},
      {"time,x,y\n01/02/2024 10:00:00,1,2\n", "--date-order"},
      {"time_s\tx\ty\n0\t1,250\t2\n", "--decimal"},
      {"time_s,x,y,yaw\n0,1,2,90\n", "--angle-unit"},
      {"time_s,-1,0,1\n0,1500,2500,3500\n", "--range-unit"},
      {"x,y\n1,2\n", "--row-rate"},
      {"0.5,46.5,7.25\n", "--columns"},
      {repeated("1.5,", 99) + "2.5\n", "--beam-angles"},
      {"time_s,x,y\n0,1,2\n1,one,2\n2,1,2\n", "--skip-bad-rows"}};
  for (const auto& [bytes, flag] : doubts) EXPECT_THAT(refusal_of(bytes), HasSubstr(flag));
}

TEST(TextTables, TakeWhatTheFlagsSay) {
  ReadOptions options;
  options.columns = {"time", "x", "y", "yaw"};
  options.time_unit = TimeUnit::kMillis;
  options.angle_unit = AngleUnit::kDegrees;
  options.skip_bad_rows = true;
  const std::vector<Pose> poses = values_in<Pose>("0,1,2,0\n50,one,2,0\n100,1,2,90\n", options);
  ASSERT_EQ(poses.size(), 2U);
  EXPECT_EQ(to_seconds(poses[1].time), 0.1);
  EXPECT_DOUBLE_EQ(poses[1].yaw_rad, kPi / 2);
}

TEST(TextTables, LeaveOutACutLastLineWithAWarning) {
  for (const char* cut : {"3,1.", "3,1.000,2.1"}) {
    test::Warnings warnings;
    const std::string whole = "time_s,x,y\n0,1.000,2.125\n1,1.000,2.125\n2,1.000,2.125\n";
    EXPECT_EQ(values_in<Pose>(whole + cut, {}, warnings).size(), 3U);
    EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("log:5")));
  }
}

TEST(TextTables, KeepAPoseWithoutAPositionWithAWarning) {
  test::Warnings warnings;
  EXPECT_EQ(values_in<Pose>("time_s,x,y\n0,NaN,2\n1,1,2\n", {}, warnings).size(), 2U);
  EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("no position")));
}

TEST(TextTables, NameTheLineAndTheCause) {
  EXPECT_THAT(refusal_of("time_s,-1,0,1\n0,1,2,3\n1,1,2\n2,1,2,3\n"),
              HasSubstr("log:3: row has 3 cells"));
  EXPECT_THAT(refusal_of("time_s,lat_deg\n0,46.5\n"), HasSubstr("no column lon_deg"));
  EXPECT_THAT(refusal_of("time_s,lat,lon\n0,4630.5,7\n"),
              AllOf(HasSubstr("log:2"), HasSubstr("90 degrees")));
}

TEST(TextTables, The720ColumnsOfThePaperAreAFullTurn) {
  const std::vector<Scan> scans = values_in<Scan>(repeated(repeated("1.5,", 719) + "2.5\n", 2));
  ASSERT_EQ(scans.size(), 2U);
  EXPECT_DOUBLE_EQ(degrees(scans[1].fan().angle_rad(719)), 359.5);
  EXPECT_EQ(scans[1].range_m(719), 2.5F);
}

TEST(TextTables, BeamsKeepTheirAnglesWhenColumnsAreMovedOrDeleted) {
  const Scan scan = values_in<Scan>("20,time_s,-10,30,-20\n4,0,2,5,1\n").at(0);
  EXPECT_DOUBLE_EQ(degrees(scan.first_angle_rad), -20);
  EXPECT_THAT(scan.ranges_m, ElementsAre(1, 2, testing::IsNan(), testing::IsNan(), 4, 5));
}

TEST(TextPoses, TumEurocAndKittiAgree) {
  for (const char* bytes : {"# a left turn\n0 3 2 1 0 0 0.7071068 0.7071068\n",
                            "#timestamp [ns],p_RS_R_x [m],p_RS_R_y [m],p_RS_R_z [m],q_RS_w "
                            "[],q_RS_x [],q_RS_y [],q_RS_z []\n0,3,2,1,0.7071068,0,0,0.7071068\n",
                            "# time x y z and a rotation\n0 3 2 1 0 0 0.7071068 0.7071068\n",
                            "0 0 -1 -2 0 1 0 -1 1 0 0 3\n"}) {
    const Pose pose = values_in<Pose>(bytes).at(0);
    EXPECT_THAT((std::array{pose.x_m, pose.y_m, pose.z_m}), ElementsAre(3, 2, 1)) << bytes;
    EXPECT_NEAR(pose.yaw_rad, kPi / 2, 1e-6) << bytes;
  }
}

TEST(TextCarmen, TakesTheFullestFormOfEachScanner) {
  const std::string old_form = "FLASER 3 1 81.91 3 4 5 0.5 0 0 0 7.25 host 0.1\n";
  const Scan scan = values_in<Scan>("ODOM 1 2 0 0 0 0 7 host 0\n" + old_form).at(0);
  EXPECT_EQ(to_seconds(scan.time), 7.25);
  EXPECT_DOUBLE_EQ(scan.fan().angle_rad(2), kPi / 2);
  EXPECT_THAT(scan.ranges_m, ElementsAre(1, kInff, 3));
  const std::vector<Scan> scans = values_in<Scan>(
      old_form +
      "ROBOTLASER1 0 -1 2 1 80 0.01 0 3 1 2 3 0 4 5 0.5 0 0 0 0 0 0 0 0 7.25 host 0.1\n");
  ASSERT_EQ(scans.size(), 1U);
  EXPECT_EQ(scans[0].first_angle_rad, -1);
}

TEST(TextNmea, DatesEarlyFixesAndYieldsImuSentences) {
  const std::string log =
      "$GPGGA,235959,4630.0,N,00715.0,E,1,09,0.9,9,M,,M,,\n$PNAVI,235959.5,0,0,0.25,0,0,9.8,,,\n"
      "$GPRMC,000000,A,4630.0,N,00715.0,E,0,0,010124,,\n";
  EXPECT_EQ(to_seconds(values_in<Fix>(log).at(0).time), 1'704'067'199);
  const Imu imu = values_in<Imu>(log).at(0);
  EXPECT_EQ(to_seconds(imu.time), 1'704'067'199.5);
  EXPECT_EQ(imu.gyro_radps[2], 0.25F);
}

TEST(TextTracks, ReadGpxAndKmlEvenIfCut) {
  const std::string times[] = {"2023-11-14T22:13:20.25Z", "2023-11-14T22:13:21.25Z"};
  std::string gpx =
      "\n<?xml version='1.0' encoding='windows-1252'?><gpx><trk><name>\xE9</name><trkseg>";
  std::string kml = "<kml><Placemark><gx:Track>";
  std::string placemarks = "<kml>";
  for (const std::string& time : times) {
    gpx.append("<trkpt lon='-7.25' lat='46.5'><time>").append(time).append("</time></trkpt>");
    kml.append("<when>").append(time).append("</when><gx:coord>-7.25 46.5 9</gx:coord>");
    placemarks.append("<Placemark><TimeStamp><when>")
        .append(time)
        .append(
            "</when></TimeStamp><Point><coordinates>-7.25,46.5</coordinates></Point></Placemark>");
  }
  for (const std::string& bytes :
       {gpx + "</trkseg></trk></gpx>", gpx + "<trkpt la", kml + "</gx:Track></Placemark></kml>",
        kml + "<when>20", placemarks + "</kml>"}) {
    expect_clean_fixes(bytes);
  }
}

TEST(TextLimits, AreRefusedByName) {
  EXPECT_THAT(refusal_of(kCleanFixes + std::string(17 << 20, '1')), HasSubstr("16 MiB"));
  EXPECT_THAT(refusal_of(kCleanFixes + std::string(300'000, ',')), HasSubstr("columns allowed"));
  EXPECT_THAT(refusal_of("FLASER 2000000000 1 2\n"), HasSubstr("100000 beams"));
  EXPECT_THAT(refusal_of("<gpx>" + repeated("<a>", 300)), HasSubstr("nest deeper"));
  EXPECT_THAT(refusal_of("<gpx><a b='" + std::string(2 << 20, 'c')), HasSubstr("1 MiB"));
}

TEST(MapFile, ReadsWhatItWrote) {
  const test::Scratch scratch;
  const OccupancyGrid grid{
      2, 2, 0.025, {-1.5, 2, 0.5}, {Cell::kFree, Cell::kOccupied, Cell::kUnknown, Cell::kFree}};
  write_map(grid, scratch / "a: #b.yaml");
  const OccupancyGrid again = read_map(scratch / "a: #b.yaml");
  EXPECT_EQ(again.cells, grid.cells);
  EXPECT_EQ(again.cell_m, 0.025);
  EXPECT_EQ(again.map_from_grid.yaw_rad, 0.5);
}

TEST(MapFile, TakesOldLineEndsAndPastedSpaces) {
  const test::Scratch scratch;
  scratch.write("m.pgm", "P2 1 1 255 0\n");
  EXPECT_EQ(
      read_map(scratch.write("m.yaml", "image: m.pgm\rresolution:\u00A00.1\rorigin: [0, 0, 0]\r"))
          .cell_m,
      0.1);
}

TEST(MapFile, HonoursNegateAndModeAndRefusesWhatIsWrong) {
  const test::Scratch scratch;
  scratch.write("m.pgm", "P2\n# top row first\n1 3 255\n0 100 255\n");
  const auto cells = [&](const std::string& more) {
    return read_map(
               scratch.write("m.yaml",
                             "image: /robot/m.pgm\nResolution: 0.1\norigin: [0, 0, 0]\n" + more))
        .cells;
  };
  EXPECT_THAT(cells(""), ElementsAre(Cell::kFree, Cell::kUnknown, Cell::kOccupied));
  EXPECT_THAT(cells("negate: 1"), ElementsAre(Cell::kOccupied, Cell::kUnknown, Cell::kFree));
  EXPECT_THAT(cells("mode: raw"), ElementsAre(Cell::kUnknown, Cell::kOccupied, Cell::kFree));
  EXPECT_THAT(test::error_of([&] { cells("negat: 1"); }), HasSubstr("'negate'"));
  EXPECT_THAT(test::error_of([&] { cells("---\nnegate: 1"); }), HasSubstr("m.yaml:4"));
  scratch.write("m.pgm", "P5\n90000 90000\n255\n");
  EXPECT_THAT(test::error_of([&] { cells(""); }), HasSubstr("allowed"));
}

}  // namespace
}  // namespace navmend::io::text_test
