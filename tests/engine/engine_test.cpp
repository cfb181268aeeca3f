#include "navmend/engine/engine.hpp"

#include <gmock/gmock.h>

#include "navmend/base/error.hpp"
#include "support/gnss_samples.hpp"
#include "support/room.hpp"

namespace navmend::engine {
namespace {

using testing::ElementsAre;

Sample sample_on(const std::string& name, Kind kind, Sample::Value value, std::string frame = {}) {
  Stream stream = plain_stream(kind);
  stream.name = name;
  Sample sample{
      std::make_shared<Stream>(stream), {}, std::move(value), std::move(frame), {}, nullptr};
  sample.log_time = sample.time();
  return sample;
}

/// The wheels among these odometry streams, which are heard in this order.
std::string wheels_among(const std::vector<std::string>& names, const WiringOptions& options = {}) {
  Wiring wiring(options);
  for (const std::string& name : names) wiring.hear(sample_on(name, Kind::kOdometry, Odometry{}));
  return std::string(wiring.stream_for(Aid::kWheels));
}

TEST(Wiring, NeverTakesAFiltersOutputOrAGroundTruthForTheWheels) {
  for (const char* other :
       {"/odometry/filtered", "/ground_truth/state", "/ekf2/odom", "/odom_combined",
        "/odometry/gps", "/vicon/robot", "/odomGT", "/slam/odom"}) {
    EXPECT_EQ(wheels_among({other, "/odom"}), "/odom") << other;
    EXPECT_EQ(wheels_among({other}), "") << other;
  }
  Wiring wiring;
  wiring.hear(sample_on("/state", Kind::kOdometry, Odometry{}, "map"));
  EXPECT_EQ(wiring.stream_for(Aid::kWheels), "");
  ASSERT_EQ(wiring.unused(Aid::kWheels).size(), 1U);
  EXPECT_EQ(wiring.unused(Aid::kWheels)[0].reason, "it is a localizer's output");
}

TEST(Wiring, PrefersWhatIsNamedThenWhatSaysWheelsThenTheFirst) {
  EXPECT_EQ(wheels_among({"/odom", "/odom/unfiltered"}), "/odom/unfiltered");
  EXPECT_EQ(wheels_among({"/camera/odom", "/odom", "/diff_cont/odom"}), "/diff_cont/odom");
  EXPECT_EQ(wheels_among({"/camera/odom", "/b/odom", "/a/odom"}), "/b/odom");
  EXPECT_EQ(wheels_among({"/odom", "/odometry/filtered"}, {{"odometry/filtered"}}),
            "/odometry/filtered");
  EXPECT_EQ(wheels_among({"/wheel/odom", "/odom"}, {{}, "odom"}), "/odom");
  EXPECT_EQ(wheels_among({"/odom"}, {{}, "none"}), "");
}

TEST(Wiring, TakesEachSensorOfAnImuFromOneStream) {
  Imu inertial;
  inertial.gyro_radps = inertial.accel_mps2 = {0, 0, 1};
  Imu full = inertial;
  full.mag_ut = {20, 0, 40};
  Sample first = sample_on("/imu", Kind::kImu, inertial);
  Sample second = sample_on("/imu2", Kind::kImu, full);
  Wiring wiring;
  wiring.hear(first);
  wiring.hear(second);
  ASSERT_TRUE(wiring.keep_aids(first) && wiring.keep_aids(second));
  EXPECT_EQ(first.get<Imu>()->gyro_radps[2], 1);
  EXPECT_TRUE(std::isnan(second.get<Imu>()->gyro_radps[2]));
  EXPECT_EQ(second.get<Imu>()->mag_ut[0], 20);
}

TEST(Engine, BridgesOnTheWheelsWhateverComesBeforeThem) {
  test::Drive drive;
  drive.has_wheels = true;
  drive.wind();
  drive.lose(100, 110);
  drive.record();
  const auto estimates = [&](bool with_truth) {
    std::vector<double> lat_deg;
    Engine engine({{}, /*causal=*/true}, [&](Sample&& made) {
      const Fix& fix = *made.get<Fix>();
      if (fix.origin == Origin::kEstimated) lat_deg.push_back(fix.lat_deg);
    });
    engine.declare(test::plain(Kind::kFix));
    for (const Sample& sample : test::samples_of(drive)) {
      if (const auto* wheels = sample.get<Odometry>(); wheels != nullptr && with_truth) {
        Sample other = sample_on("/ground_truth", Kind::kOdometry, Odometry{wheels->time, 9, 1});
        other.log_time = sample.log_time;
        engine.push(other);
      }
      engine.push(sample);
    }
    EXPECT_EQ(engine.wiring().stream_for(Aid::kWheels), "/odom");
    return lat_deg;
  };
  EXPECT_THAT(estimates(true), testing::AllOf(testing::Not(testing::IsEmpty()), estimates(false)));
}

TEST(Engine, PassesAScanDownItsOwnChainAndTakesNoEstimateBack) {
  EngineOptions options{{}, /*causal=*/true};
  options.streams["/front"].scan.blind = Sectors{{30, 60}};
  std::vector<Sample> made;
  Engine engine(options, [&](Sample&& sample) {
    if (sample.get<Scan>() != nullptr) made.push_back(std::move(sample));
  });
  engine.push(sample_on("/front", Kind::kScan, test::room_scan({2, 0, 0})));
  engine.push(sample_on("/rear", Kind::kScan, test::room_scan({2, 0, kPi})));
  ASSERT_EQ(made.size(), 4U);
  const Sample filled = made[1];
  engine.push(filled);
  engine.finish();

  std::vector<std::string> said;
  for (const Sample& sample : made) {
    const std::vector<float>& ranges_m = sample.get<Scan>()->ranges_m;
    const auto empty =
        std::count_if(ranges_m.begin(), ranges_m.end(), [](float m) { return std::isnan(m); });
    said.push_back(sample.stream->name + (empty > 0 ? " with gaps" : ""));
  }
  EXPECT_THAT(said, ElementsAre("/front_masked with gaps", "/front_filled with gaps",
                                "/rear_masked", "/rear_filled"));
  EXPECT_TRUE(made[0].get<Scan>()->bounds_m.empty());
}

TEST(Engine, GivesForecastsAsSamplesAndRepairsOnlyWhatItIsToldTo) {
  std::vector<Sample> made;
  Engine engine(declared_only(), [&](Sample&& sample) { made.push_back(std::move(sample)); });
  const StreamPtr poses = sample_on("/pose", Kind::kPose, Pose{}).stream;
  engine.follow(poses, {});
  EXPECT_THROW(engine.follow(poses, {}), UsageError);
  engine.push(sample_on("/fix", Kind::kFix, Fix()));
  for (int i = 0; i < 100; ++i) {
    engine.push(sample_on("/pose", Kind::kPose, Pose{time_from_seconds(0.1 * i), 0.05 * i}, "map"));
  }
  engine.finish();
  ASSERT_FALSE(made.empty());
  for (const Sample& sample : made) ASSERT_EQ(sample.stream->name, "/pose_forecast");
  EXPECT_EQ(made.back().frame, "map");
  EXPECT_NEAR(made.back().get<Forecast>()->steps.at(0).x_m, 5, 0.01);
}

}  // namespace
}  // namespace navmend::engine
