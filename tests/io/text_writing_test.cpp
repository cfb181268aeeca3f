#include "text_support.hpp"

// RapidCheck's macros need GoogleTest's.
#include <rapidcheck/gtest.h>

namespace navmend::io::text_test {
namespace {

double any_between(double low, double high) {
  return low +
         (high - low) * *rc::gen::resize(100, rc::gen::inRange(0, 1'000'000'007)) / 1'000'000'007;
}

Time any_time_after(Time earlier) { return earlier + from_seconds(any_between(0.01, 5)); }

bool is_same(float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); }

RC_GTEST_PROP(TextRoundTrip, FixesKeepTimePlaceOriginAndBound, ()) {
  std::vector<Fix> fixes(*rc::gen::inRange(1, 12));
  Time time = time_from_seconds(any_between(4e8, 3e9));
  for (Fix& fix : fixes) {
    fix = {time = any_time_after(time), any_between(-90, 90), any_between(-180, 180),
           any_between(-400, 9000)};
    fix.origin = *rc::gen::arbitrary<bool>() ? Origin::kMeasured : Origin::kEstimated;
    fix.suspect = fix.origin == Origin::kMeasured && *rc::gen::arbitrary<bool>();
    if (fix.origin == Origin::kMeasured) continue;
    fix.method = FixMethod::kKalman;
    fix.bound_m = static_cast<float>(any_between(0.01, 100));
  }
  for (const char* format : {"csv", "nmea", "gpx", "kml"}) {
    const auto again = values_in<Fix>(written(stream_of(plain_stream(Kind::kFix), fixes), format));
    RC_ASSERT(again.size() == fixes.size());
    for (std::size_t i = 0; i < fixes.size(); ++i) {
      const bool is_measured = fixes[i].origin == Origin::kMeasured;
      const double tolerance_deg = is_measured ? 1e-10 : 1e-8;
      RC_ASSERT(to_ns(again[i].time) == to_ns(fixes[i].time));
      RC_ASSERT(std::abs(again[i].lat_deg - fixes[i].lat_deg) < tolerance_deg);
      RC_ASSERT(std::abs(again[i].lon_deg - fixes[i].lon_deg) < tolerance_deg);
      RC_ASSERT(std::abs(again[i].alt_m - fixes[i].alt_m) < 0.001);
      RC_ASSERT(again[i].origin == fixes[i].origin && again[i].method == fixes[i].method);
      RC_ASSERT(again[i].suspect == fixes[i].suspect);
      RC_ASSERT(is_measured || std::abs(again[i].bound_m - fixes[i].bound_m) < 0.0011F);
    }
  }
}

RC_GTEST_PROP(TextRoundTrip, ScansKeepEveryRangeAndBound, ()) {
  Scan scan;
  scan.time = time_from_seconds(any_between(-100, 3e9));
  scan.first_angle_rad = any_between(-3, 3);
  scan.angle_step_rad = any_between(0.01, 0.1) * *rc::gen::element(1, -1);
  for (int beams = *rc::gen::inRange(2, 50); beams > 0; --beams) {
    const auto range_m = static_cast<float>(any_between(0.1, 15));
    scan.ranges_m.push_back(
        *rc::gen::element(range_m, std::round(range_m * 1000) / 1000, kInff, -kInff, kNaNf));
    scan.bounds_m.push_back(
        std::isfinite(scan.ranges_m.back()) ? *rc::gen::element(0.0F, range_m / 9) : 0);
  }
  const Scan again =
      values_in<Scan>(written(stream_of<Scan>(plain_stream(Kind::kScan), {scan}), "csv")).at(0);
  RC_ASSERT(again.time == scan.time && again.fan().matches(scan.fan()));
  for (std::size_t beam = 0; beam < scan.size(); ++beam) {
    RC_ASSERT(is_same(again.range_m(beam), scan.range_m(beam)) &&
              again.origin(beam) == scan.origin(beam));
    if (scan.is_estimate(beam)) RC_ASSERT(again.bounds_m[beam] == scan.bounds_m[beam]);
  }
}

RC_GTEST_PROP(TextRoundTrip, PosesKeepTheirPlaceAndTurn, ()) {
  const Pose pose{time_from_seconds(any_between(0, 3e9)),
                  any_between(-1e6, 1e6),
                  any_between(-1, 1),
                  any_between(-9, 9),
                  any_between(-3, 3),
                  any_between(-1.5, 1.5),
                  any_between(-3, 3)};
  for (const char* format : {"csv", "tum"}) {
    const Pose again =
        values_in<Pose>(written(stream_of<Pose>(plain_stream(Kind::kPose), {pose}), format)).at(0);
    RC_ASSERT(again.time == pose.time && again.x_m == pose.x_m && again.y_m == pose.y_m &&
              again.z_m == pose.z_m);
    RC_ASSERT(std::hypot(again.yaw_rad - pose.yaw_rad, again.pitch_rad - pose.pitch_rad,
                         again.roll_rad - pose.roll_rad) < 1e-9);
  }
}

TEST(TextCsv, RewritesImuAndOdometryUnchanged) {
  for (const char* table : {"time_s,gyro_x_radps,gyro_y_radps,gyro_z_radps,mag_x_ut\n1700000000."
                            "123456789,0.1,-2,0,\n1700000001,0,0,0,48.5\n",
                            "time_s,wheel_speed_mps,yaw_rate_radps\n-0.5,-1.25,0.000001\n"}) {
    EXPECT_EQ(written(samples_in(table), "csv"), table);
  }
}

TEST(TextCsv, KeepsUnknownColumnsAsText) {
  EXPECT_EQ(
      written(samples_in("note;t;x;y;volts\n=1+1;0;1,5;2;-12,5\n\"a \"\"b\"\"\nc\";1;1,5;2;\n"),
              "csv"),
      "time_s,x_m,y_m,note,volts\n0,1.5,2,'=1+1,-12.5\n1,1.5,2,\"a \"\"b\"\"\nc\",\n");
}

TEST(TextCsv, NegatesTheAnglesOfAnUpsideDownScanner) {
  std::vector<Sample> samples = samples_in("time_s,0,10,20\n0,1,2,3\n");
  samples[0].get<Scan>()->upside_down = true;
  EXPECT_EQ(written(samples, "csv"), "time_s,0,-10,-20\n0,1,2,3\n");
}

TEST(TextNmea, KeepsSentencesButThoseThatAnEstimateContradicts) {
  const std::string log =
      "$GPGGA,120000,4630.0,N,00715.0,E,1,09,0.9,9,M,,M,,\r\n$GPGSV,1,1,00\r\n"
      "$GPGGA,120001,,,,,0,00,,,M,,M,,\r\n$GPGSV,1,1,01\r\n";
  std::vector<Sample> samples = samples_in(log);
  EXPECT_EQ(written(samples, "nmea"), log);
  Fix& lost = *samples.at(1).get<Fix>();
  lost = {lost.time, 46.5, 7.25};
  lost.origin = Origin::kEstimated;
  const std::string repaired = written(samples, "nmea");
  EXPECT_THAT(repaired, testing::Not(testing::HasSubstr(",,,,,0,00")));
  EXPECT_THAT(repaired, testing::EndsWith("$GPGSV,1,1,01\r\n"));
  EXPECT_EQ(values_in<Fix>(repaired).at(1).origin, Origin::kEstimated);
}

TEST(TextTracks, NamesStayText) {
  Stream stream = plain_stream(Kind::kFix);
  stream.name = "<a>&\x1b";
  const auto samples = stream_of(stream, values_in<Fix>("t,lat,lon\n0,46.5,7.25\n"));
  for (const char* format : {"gpx", "kml"}) {
    EXPECT_THAT(written(samples, format), testing::HasSubstr("<name>&lt;a&gt;&amp;\\x1b</name>"));
  }
}

}  // namespace
}  // namespace navmend::io::text_test
