#include <rapidcheck.h>

#include "navmend/base/detail/model_file.hpp"
#include "support/scratch.hpp"
#include "track/tracking.hpp"

namespace navmend::track {
namespace {

using ::testing::HasSubstr;

constexpr Shape shape_at_10_hz(Method method) { return {method, 10, 5, 10}; }

TrainOptions quick_training() {
  TrainOptions options;
  options.folds = 3;
  options.hidden_units = 8;
  options.epochs = 10;
  return options;
}

TEST(Resampling, FindsThePosesOwnRateOrThinsAFastOne) {
  const auto rate_of = [](const std::vector<double>& times_s) {
    return run(line_at(times_s), by(Method::kCv)).summary.shape.rate_hz;
  };
  EXPECT_EQ(rate_of(even_times(50, 19.9)), 20);
  EXPECT_EQ(rate_of(even_times(50, 25)), 25);
  EXPECT_NEAR(rate_of(even_times(50, 12.5)), 12.5, 1e-6);
  EXPECT_EQ(rate_of(even_times(50, 0.2)), 0.2);
  EXPECT_EQ(rate_of(even_times(500, 200)), 10);
  EXPECT_EQ(rate_of({0, 0.2, 0.4, 0.8, 1, 1.2, 60, 60.2, 60.4}), 5);
  EXPECT_EQ(rate_of({7}), 10);

  std::vector<double> cold_start_s = even_times(30, 1, 4.16);
  cold_start_s.insert(cold_start_s.begin(), {0, 0.2, 2.19, 2.79, 3.19});
  EXPECT_EQ(rate_of(cold_start_s), 1);
}

TEST(Resampling, IrregularStampsOnALineGiveExactForecastsFromEveryPose) {
  EXPECT_TRUE(rc::check([](std::uint32_t seed, bool is_dense) {
    Random random(seed);
    std::vector<double> times_s = {100};
    while (times_s.size() < 200) {
      times_s.push_back(times_s.back() + random.uniform(0.05, 0.2) / (is_dense ? 10 : 1));
    }
    ForecastOptions options = by(Method::kCv);
    options.rate_hz = 10;
    const Tracked told = run(line_at(times_s), options);
    RC_ASSERT(told.forecasts.size() == times_s.size());
    RC_ASSERT(told.alarms.empty());
    for (std::size_t i = 20; i < times_s.size(); ++i) {
      RC_ASSERT(to_ns(told.forecasts[i].time) == to_ns(time_from_seconds(times_s[i])));
      RC_ASSERT(std::abs(told.forecasts[i].steps[4].x_m - times_s[i] - 0.5) < 1e-6);
    }
  }));
}

TEST(Resampling, AHoleIsNotMotion) {
  test::Drive drive = line_at(even_times(100, 10));
  for (Pose pose : line_at(even_times(100, 10, 12)).poses) {
    pose.y_m += 50;
    drive.poses.push_back(pose);
  }
  const Tracked told = run(drive);
  EXPECT_EQ(told.summary.holes, 1U);
  EXPECT_NEAR(told.summary.duration_s, 19.8, 1e-6);
  EXPECT_NEAR(told.alarms.at(0).size_m, 50, 0.01);
  EXPECT_LT(told.summary.mean_error_m, 1e-4);
  const Waypoint& blind = told.forecasts[100].steps[4];
  EXPECT_NEAR(blind.y_m, 52, 1e-4);
  EXPECT_GT(blind.bound_m, 0.5);  // What the robot then drives.
}

TEST(Resampling, SkipsBadPosesAndStartsAnewWhenALogLoops) {
  test::Drive drive = line_at(even_times(100, 10));
  drive.poses[30].x_m = kNaN;
  drive.poses[40].y_m = 1e300;
  drive.poses[50].time = drive.poses[49].time;
  drive.poses[60].time = drive.poses[57].time;
  drive.poses[70].time = Time();
  for (const Pose& pose : line_at(even_times(100, 10, 1)).poses) drive.poses.push_back(pose);
  const Tracked told = run(drive);
  EXPECT_EQ(told.summary.skipped, 5U);
  EXPECT_EQ(told.summary.holes, 1U);
  EXPECT_EQ(told.forecasts.size(), 195U);
  EXPECT_LT(told.summary.mean_error_m, 1e-4);
}

TEST(Auto, NearlyHalvesTheErrorOfConstantVelocityWithHonestBounds) {
  const TrackSummary summary = run(test::drive({300})).summary;
  EXPECT_LT(summary.mean_error_m, 0.55 * summary.steady_error_m);
  EXPECT_NEAR(summary.coverage, 0.95, 0.01);
}

TEST(Auto, SeesOnlyThePastAndNotTheFramesOrigin) {
  test::Drive drive = test::drive({40});
  const Tracked whole = run(drive);
  drive.poses.resize(250);
  const Waypoint cut = run(drive).forecasts.back().steps[4];
  EXPECT_EQ(cut.x_m, whole.forecasts[249].steps[4].x_m);
  EXPECT_EQ(cut.bound_m, whole.forecasts[249].steps[4].bound_m);

  for (Pose& pose : drive.poses) pose.x_m += 5e6;
  EXPECT_NEAR(run(drive).forecasts.back().steps[4].x_m - 5e6, cut.x_m, 1e-4);
}

TEST(Auto, ImprovesWhereARouteRepeats) {
  // The same 40 s of driving five times over: in the same place, or each time somewhere else.
  const auto last_lap_error_m = [](double apart_m) {
    const test::Drive lap = test::drive({40, 10, 0, 0, true});
    Random noise(1);
    test::Drive laps;
    for (int i = 0; i < 5; ++i) {
      for (const Pose& pose : lap.poses) {
        laps.poses.push_back({pose.time + from_seconds(50 * i),
                              noise.normal(pose.x_m + apart_m * i, 0.001),
                              noise.normal(pose.y_m, 0.001)});
      }
    }
    return run(laps).error_m(200);
  };
  EXPECT_LT(last_lap_error_m(0), 0.75 * last_lap_error_m(100));
}

TEST(Auto, StartsBetterWithAnotherRobotsModel) {
  const Tracked taught = run(test::drive({200, 10, 0.003, 0, false, 2}));
  const test::Drive drive = test::drive({15});
  EXPECT_LT(run(drive, by(*taught.model)).error_m(), 0.8 * run(drive).error_m());
}

TEST(Auto, ForecastsHeightAtAnyHistoryAndHorizon) {
  test::Drive helix;
  for (const double t : even_times(400, 10)) {
    helix.poses.push_back({time_from_seconds(t), std::cos(t), std::sin(t), std::sin(2 * t)});
  }
  for (const auto& [history, horizon] : {std::pair{2, 1}, {3, 12}, {20, 3}}) {
    ForecastOptions options;
    options.history = history;
    options.horizon = horizon;
    const Forecast last = run(helix, options).forecasts.back();
    ASSERT_EQ(last.steps.size(), horizon);
    EXPECT_NEAR(last.steps.back().z_m, std::sin(2 * (39.9 + 0.1 * horizon)), 0.02) << history;
  }
}

TEST(Auto, IsNoWorseThanConstantVelocityWhereNothingCanBeLearnt) {
  Random random(1);
  test::Drive walk;
  Pose pose;
  double speed_mps = 0;
  for (const double t : even_times(60, 1)) {
    speed_mps += random.normal(0, t < 20 ? 0.01 : 1);
    pose = {time_from_seconds(t), pose.x_m + speed_mps, random.normal(0, 0.001)};
    walk.poses.push_back(pose);
  }
  const Tracked told = run(walk);
  EXPECT_LT(told.summary.mean_error_m, 1.1 * told.summary.steady_error_m);
  EXPECT_THAT(told.alarms, ::testing::IsEmpty());
}

TEST(Auto, AJumpDoesNotPassForSpeed) {
  test::Drive drive = test::drive({90});
  const Waypoint plain = run(drive).forecasts[800].steps[4];
  for (std::size_t i = 800; i < drive.poses.size(); ++i) drive.poses[i].x_m += 3;
  EXPECT_NEAR(run(drive).forecasts[800].steps[4].x_m, plain.x_m + 3, 0.03);
}

TEST(PaperLearners, EachBeatsConstantVelocityAndTheEnsembleKeepsUpWithTheBest) {
  const MoveHistory course = run(test::drive({100, 10, 0.004}), by(Method::kCv)).course;
  const test::Drive later = test::drive({60, 10, 0.004, 0, false, 2});
  const double steady_m = run(later, by(Method::kCv)).error_m();
  double best_m = kInf;
  for (const Method method : kLearners) {
    const Model model = train_learner(course, shape_at_10_hz(method), quick_training());
    const double error_m = run(later, by(model)).error_m();
    EXPECT_LT(error_m, 0.85 * steady_m) << to_string(method);
    best_m = std::min(best_m, error_m);
  }

  const Ensemble ensemble(course, shape_at_10_hz(Method::kMmp), quick_training());
  const pareto::Front front = ensemble.front(pareto::Optimizer::kNsga3);
  const Model model = ensemble.model(front[select(pareto::Selector::kVikor, front)]);
  EXPECT_LT(run(later, by(model)).error_m(), 1.02 * best_m);
}

TEST(PaperLearners, TheEnsembleIsTheWeightedMeanOfItsMembers) {
  const test::Drive drive = test::drive({30});
  const Ensemble ensemble(run(drive).course, shape_at_10_hz(Method::kMmp), quick_training());
  const auto end_with = [&](std::vector<double> weights) {
    return run(drive, by(ensemble.model({std::move(weights), {}}))).forecasts[50].steps[4].x_m;
  };
  const double arma_m = end_with({1, 0, 0, 0, 0});
  const double lstm_m = end_with({0, 0, 0, 0, 1});
  EXPECT_GT(std::abs(arma_m - lstm_m), 1e-5);
  EXPECT_NEAR(end_with({0.25, 0, 0, 0, 0.75}), 0.25 * arma_m + 0.75 * lstm_m, 1e-9);
}

TEST(PaperLearners, SayWhenTheyLackPosesOrAModel) {
  const MoveHistory course = run(test::drive({3})).course;
  EXPECT_THAT(test::error_of([&] { train_learner(course, shape_at_10_hz(Method::kLstm), {}); }),
              HasSubstr("too few poses to train lstm"));
  EXPECT_THAT(test::error_of<UsageError>([] { run({}, by(Method::kArma)); }),
              HasSubstr("arma needs a model"));
}

TEST(TrackModel, KeepsAllThatWasLearnt) {
  const Tracked taught = run(test::drive({60}));
  const Model loaded = Model::from_bytes(taught.model->to_bytes(), "m");
  EXPECT_TRUE(run({}, by(loaded)).model->to_bytes() == taught.model->to_bytes());
  EXPECT_EQ(loaded.shape().rate_hz, 10);

  ForecastOptions other = by(loaded);
  other.horizon = 7;
  EXPECT_THAT(test::error_of<UsageError>([&] { run({}, other); }),
              HasSubstr("--horizon is 7, but the model has 5"));
}

/// The stored models were trained on this drive, with a history of 4 and a horizon of 2.
test::Drive stored_models_drive() { return test::drive({20, 10, 0.002, 0, false, 5}); }

TEST(TrackModel, ThoseOfVersion1StillForecastAsTheyDid) {
  const auto early_end = [](const char* file) {
    return run(stored_models_drive(), by(Model::load(file))).forecasts[12].steps.back();
  };
  const Waypoint online = early_end("tests/track/models/auto-1.model");
  EXPECT_NEAR(online.x_m, 0.506620, 1e-4);
  EXPECT_NEAR(online.bound_m, 0.024, 0.003);
  const Waypoint ensemble = early_end("tests/track/models/mmp-1.model");
  EXPECT_NEAR(ensemble.x_m, 0.510756, 1e-4);
  EXPECT_NEAR(ensemble.bound_m, 0.024, 0.003);
}

TEST(TrackModel, NonsenseBehindARightChecksumIsRefusedOrHarmless) {
  test::Drive drive = stored_models_drive();
  drive.poses.resize(25);
  Random random(1);
  int refused = 0;
  for (const char* file : {"tests/track/models/auto-1.model", "tests/track/models/mmp-1.model"}) {
    const ModelFile good = read_model(file, "track", 1);
    for (int trial = 0; trial < 150; ++trial) {
      ModelFile bad = good;
      const std::size_t at = trial < 40 ? trial : random.below(bad.payload.size() - 64);
      const std::size_t count = trial < 40 ? 1 : 1 + random.below(trial % 2 == 0 ? 4 : 64);
      std::generate_n(&bad.payload[at], count, [&] { return static_cast<char>(random.bits()); });
      if (trial % 25 == 24) bad.payload.resize(at);
      try {
        for (const Forecast& made :
             run(drive, by(Model::from_bytes(to_bytes(bad), "m"))).forecasts) {
          ASSERT_TRUE(std::isfinite(made.steps.back().x_m + made.steps.back().bound_m));
        }
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), HasSubstr("m: is not a valid model"));
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 150);
}

}  // namespace
}  // namespace navmend::track
