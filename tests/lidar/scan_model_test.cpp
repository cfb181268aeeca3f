#include "navmend/lidar/scan_model.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "navmend/base/detail/model_file.hpp"
#include "navmend/base/detail/random.hpp"
#include "navmend/lidar/detail/fill_options.hpp"
#include "support/scratch.hpp"

namespace navmend::lidar {
namespace {

using learn::Method;
using testing::HasSubstr;

constexpr BeamFan kModelFan{72, -kPi, kPi / 36};
const Sectors kLearntSectors = {{30, 55}, {170, -165}};  // The second lies across the seam.

/// A robot's laps of a room, which repeat every 100 scans but never exactly.
struct LapRoom {
  double half_length_m = 4;
  double half_width_m = 3;
  double reach_m = kInf;

  [[nodiscard]] Scan scan(int index, const BeamFan& fan = kModelFan) const {
    Random random(index);
    const double lap_rad = index * 2 * kPi / 100 + random.uniform(-0.03, 0.03);
    const double x_m = 1 + 1.5 * std::cos(lap_rad);
    const double y_m = 0.5 + std::sin(lap_rad);
    Scan made;
    made.first_angle_rad = fan.first_rad;
    made.angle_step_rad = fan.step_rad;
    for (std::size_t beam = 0; beam < fan.count; ++beam) {
      const double dx = std::cos(lap_rad + fan.angle_rad(beam));
      const double dy = std::sin(lap_rad + fan.angle_rad(beam));
      const double range_m = std::min((std::copysign(half_length_m, dx) - x_m) / dx,
                                      (std::copysign(half_width_m, dy) - y_m) / dy) +
                             random.uniform(-0.01, 0.01);
      made.ranges_m.push_back(range_m > reach_m ? kInff : static_cast<float>(range_m));
    }
    return made;
  }

  template <class Change>
  [[nodiscard]] TrainingScans log(int count, Change change) const {
    TrainingScans scans("laps.csv", kModelFan);
    for (int index = 0; index < count; ++index) {
      Scan made = scan(index);
      change(made);
      scans.add(made);
    }
    return scans;
  }

  [[nodiscard]] TrainingScans log(int count = 400) const {
    return log(count, [](Scan& /*scan*/) {});
  }
};

std::shared_ptr<const ScanModel> trained_on(TrainingScans scans, Method method = Method::kForest) {
  learn::LearnerOptions options;
  options.n_estimators = 12;
  options.learning_rate = 0.5;
  options.epochs = 20;
  return ScanModel::train(std::move(scans), kLearntSectors, {method, options});
}

Scan filled_by(const ScanModel& model, const Scan& truth) {
  Scan scan = with_blind_beams(truth, mask_of(kLearntSectors, truth.fan()));
  model.fill(scan);
  return scan;
}

struct LapScore {
  double mean_error_m = 0;
  double mean_bound_m = 0;
  double coverage = 0;
};

/// On two laps that no model has seen. NaN if a blind beam stays empty.
LapScore score_on(const ScanModel& model, const LapRoom& room, const BeamFan& fan = kModelFan) {
  LapScore sums;
  double count = 0;
  for (int index = 1000; index < 1200; ++index) {
    const Scan truth = room.scan(index, fan);
    const Scan scan = filled_by(model, truth);
    for (std::size_t beam = 0; beam < scan.size(); ++beam) {
      if (scan.bounds_m[beam] == 0) continue;
      const double error_m = std::abs(scan.ranges_m[beam] - truth.ranges_m[beam]);
      sums.mean_error_m += error_m;
      sums.mean_bound_m += scan.bounds_m[beam];
      sums.coverage += error_m <= scan.bounds_m[beam] ? 1 : 0;
      ++count;
    }
  }
  return {sums.mean_error_m / count, sums.mean_bound_m / count, sums.coverage / count};
}

TEST(ScanModel, EveryLearnerFillsAKnownRouteWithinItsBounds) {
  for (const auto& [name, method] : learn::methods()) {
    const LapScore score = score_on(*trained_on(LapRoom().log(), method), {});
    const double limit_m = method == Method::kAdaBoost ? 0.25 : 0.13;
    EXPECT_LT(score.mean_error_m, limit_m) << name;
    EXPECT_LT(score.mean_bound_m, 4 * limit_m) << name;
    EXPECT_GT(score.coverage, 0.9) << name;
  }
}

TEST(ScanModel, WidensItsBoundsInARoomThatItDoesNotKnow) {
  for (const Method method : {Method::kTree, Method::kForest, Method::kBoost, Method::kKnn}) {
    const LapScore score = score_on(*trained_on(LapRoom().log(), method), {7, 2});
    EXPECT_GT(score.mean_bound_m, 1) << to_string(method);
    EXPECT_GT(score.coverage, 0.85) << to_string(method);
  }
}

/// The mean error of `auto` on a robot that stands and faces a corner with a blind sector.
double standing_error_m(const LapRoom& room, std::shared_ptr<const ScanModel> model) {
  FillOptions options;
  options.model = std::move(model);
  const std::unique_ptr<Filler> filler = make_filler(options, true);
  const Scan truth = room.scan(1000);
  const BeamMask blind = mask_of(kLearntSectors, kModelFan);
  filler->push(with_blind_beams(truth, blind));
  const Scan scan = filler->pop().value_or(Scan{});
  double sum_m = 0;
  for (std::size_t beam = 0; beam < scan.size(); ++beam) {
    sum_m += std::abs(scan.ranges_m[beam] - truth.ranges_m[beam]);
  }
  return sum_m / static_cast<double>(std::count(blind.begin(), blind.end(), 1));
}

TEST(ScanModel, HelpsAutoOnAStandingRobotAndDoesNoHarmInAnotherRoom) {
  const auto model = trained_on(LapRoom().log(), Method::kKnn);
  EXPECT_LT(standing_error_m({}, model), 0.5 * standing_error_m({}, nullptr));
  EXPECT_EQ(standing_error_m({7, 2}, model), standing_error_m({7, 2}, nullptr));
}

TEST(ScanModel, WritesOnlyBlindBeamsThatItWasTrainedFor) {
  const Scan truth = LapRoom().scan(1000);
  Scan scan = with_blind_beams(truth, mask_of({{30, 40}, {-90, -80}}, kModelFan));
  trained_on(LapRoom().log())->fill(scan);
  for (std::size_t beam = 0; beam < scan.size(); ++beam) {
    if (beam >= 42 && beam <= 44) {
      EXPECT_EQ(scan.origin(beam), Origin::kEstimated);
    } else if (beam >= 18 && beam <= 20) {
      EXPECT_EQ(scan.origin(beam), Origin::kMissing);
    } else {
      EXPECT_EQ(scan.measured_m(beam), truth.ranges_m[beam]);
    }
  }
}

TEST(ScanModel, LearnsAndPredictsNoReturn) {
  const LapRoom room{4, 3, 3};
  const auto model = trained_on(room.log(), Method::kKnn);
  int open = 0;
  int agreed = 0;
  for (int index = 1000; index < 1100; ++index) {
    const Scan truth = room.scan(index);
    const float estimate_m = filled_by(*model, truth).range_m(44);
    open += static_cast<int>(std::isinf(truth.ranges_m[44]));
    agreed += static_cast<int>(std::isinf(estimate_m) == std::isinf(truth.ranges_m[44]));
  }
  EXPECT_GT(open, 20);
  EXPECT_GT(agreed, 94);
}

TEST(ScanModel, CopesWithMissingBeamsInInputsAndTargets) {
  Random random(1);
  const auto drop_some = [&random](Scan& scan) {
    for (float& range_m : scan.ranges_m) {
      if (random.chance(0.2)) range_m = std::array{kNaNf, 0.0F, -kInff}[random.below(3)];
    }
  };
  const auto model = trained_on(LapRoom().log(400, drop_some));
  EXPECT_LT(score_on(*model, {}).mean_error_m, 0.12);

  Scan holed = LapRoom().scan(1000);
  drop_some(holed);
  EXPECT_NEAR(filled_by(*model, holed).range_m(44), LapRoom().scan(1000).range_m(44), 0.2);
}

TEST(ScanModel, ItsBoundsHoldWhenTheBodyAlsoHidesInputs) {
  for (const Method method : {Method::kForest, Method::kKnn, Method::kBoost}) {
    for (const Sector& body : {Sector{-120, -80}, Sector{60, 100}, Sector{-100, 10}}) {
      const auto model = trained_on(LapRoom().log(), method);
      Sectors blind = kLearntSectors;
      blind.push_back(body);
      double given = 0;
      double missed = 0;
      for (int index = 1000; index < 1200; ++index) {
        const Scan truth = LapRoom().scan(index);
        Scan scan = with_blind_beams(truth, mask_of(blind, kModelFan));
        model->fill(scan);
        for (std::size_t beam = 0; beam < scan.size(); ++beam) {
          if (!scan.is_estimate(beam)) continue;
          ++given;
          missed +=
              std::abs(scan.ranges_m[beam] - truth.ranges_m[beam]) > scan.bounds_m[beam] ? 1 : 0;
        }
      }
      EXPECT_GT(given, 0);
      EXPECT_LT(missed / given, 0.1) << to_string(method) << ' ' << body.start_deg;
    }
  }
}

TEST(ScanModel, SaysNothingOfAScanThatShowsAlmostNothing) {
  Scan scan = LapRoom().scan(1000);
  std::fill(scan.ranges_m.begin() + 15, scan.ranges_m.end(), kNaNf);
  EXPECT_EQ(filled_by(*trained_on(LapRoom().log()), scan).origin(44), Origin::kMissing);
}

TEST(ScanModel, NeverLearnsFromEstimates) {
  const auto estimate_one_beam = [](Scan& scan) {
    scan.bounds_m.resize(scan.size());
    scan.bounds_m[44] = 0.1F;
  };
  const Scan scan =
      filled_by(*trained_on(LapRoom().log(100, estimate_one_beam)), LapRoom().scan(7));
  EXPECT_EQ(scan.origin(43), Origin::kEstimated);
  EXPECT_EQ(scan.origin(44), Origin::kMissing);
}

TEST(ScanModel, ServesItsScannerWhereverTheSweepStartsAndWhicheverWayItTurns) {
  const auto model = trained_on(LapRoom().log());
  for (const BeamFan& fan :
       {BeamFan{72, 0, kPi / 36}, BeamFan{72, kPi, -kPi / 36}, BeamFan{73, -kPi, 2 * kPi / 73}}) {
    EXPECT_TRUE(model->serves(fan));
    EXPECT_LT(score_on(*model, {}, fan).mean_error_m, 0.1);
  }
}

TEST(ScanModel, RefusesAnotherScanner) {
  const auto model = ScanModel::from_bytes(trained_on(LapRoom().log(50))->to_bytes(), "a.model");
  EXPECT_FALSE(model->serves({144, -kPi, kPi / 72}));
  EXPECT_FALSE(model->serves({}));
  EXPECT_THAT(test::error_of<InputError>([&] {
                model->require_scanner({37, -kPi / 2, kPi / 36}, "/front");
              }),
              HasSubstr("a.model: was trained for another scanner: it has 72 beams from -180 to "
                        "175 degrees, and /front has 37 beams from -90 to 90 degrees"));
}

TEST(ScanModel, SaysWhyALogDoesNotServe) {
  const auto refusal = [](TrainingScans scans, const Sectors& blind) {
    return test::error_of<InputError>([&] { ScanModel::train(std::move(scans), blind, {}); });
  };
  EXPECT_THAT(refusal(LapRoom().log(19), kLearntSectors), HasSubstr("laps.csv: has too few scans"));
  EXPECT_THAT(refusal(LapRoom().log(30), {{1, 2}}), HasSubstr("has no beam in the sectors 1:2"));
  EXPECT_THAT(refusal(LapRoom().log(30), {{-180, 179}}), HasSubstr("has no returns outside"));
  TrainingScans blocked = LapRoom().log(30);
  blocked.forget(mask_of(kLearntSectors, kModelFan));
  EXPECT_THAT(refusal(blocked, kLearntSectors), HasSubstr("has nothing to learn in the sectors"));
}

TEST(ScanModel, RefusesNonsenseBehindARightChecksum) {
  const ModelFile whole =
      parse_model(trained_on(LapRoom().log(20), Method::kTree)->to_bytes(), "", "scan", 1);
  const Scan truth = LapRoom().scan(1000);
  int refused = 0;
  for (std::size_t at = 0; at < 300; ++at) {  // Regressors follow, which have their own test.
    for (const char byte : {'\0', '\x7F', '\xFF'}) {
      ModelFile changed = whole;
      changed.payload[at] = byte;
      try {
        const Scan scan = filled_by(*ScanModel::from_bytes(to_bytes(changed), "a.model"), truth);
        EXPECT_NE(scan.origin(44), Origin::kMeasured);
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), HasSubstr("a.model: is not a valid model"));
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 100);
}

// The files hold models of 60 scans of LapRoom, with the answers that they gave when they were
// made. Never remake them: add new ones for a new format version.
TEST(ScanModel, LoadsTheStoredModelOfEveryKindAndVersion) {
  const std::vector<std::tuple<std::string, double, double>> stored = {
      {"tree", 2.1864, 0.3159},     {"bagging", 2.0663, 0.5000}, {"forest", 1.9578, 0.3669},
      {"adaboost", 1.9126, 0.3335}, {"boost", 2.8399, 2.0144},   {"knn", 1.9849, 0.3091},
      {"meta", 2.0788, 0.5187}};
  for (const auto& [name, range_m, bound_m] : stored) {
    const auto model = ScanModel::load("tests/lidar/models/" + name + "-v1.model");
    EXPECT_EQ(to_string(model->method()), name);
    EXPECT_EQ(to_string(model->sectors()), "30:55,170:-165");
    const Scan scan = filled_by(*model, LapRoom().scan(1010));
    EXPECT_NEAR(scan.ranges_m[44], range_m, 1e-3) << name;
    EXPECT_NEAR(scan.bounds_m[44], bound_m, 1e-3) << name;
  }
}

TEST(TrainingScans, ThinsALongLogEvenly) {
  TrainingScans scans("", {1, 0, 1}, 6);
  Scan scan;
  scan.angle_step_rad = 1;
  for (int index = 1; index <= 19; ++index) {
    scan.ranges_m = {static_cast<float>(index)};
    scans.add(scan);
  }
  const learn::MatrixView kept = scans.ranges_m();
  EXPECT_THAT(std::vector(kept.row(0), kept.row(kept.rows)), testing::ElementsAre(1, 5, 9, 13, 17));
  EXPECT_EQ(scans.offered(), 19U);
}

}  // namespace
}  // namespace navmend::lidar
