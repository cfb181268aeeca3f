#include "navmend/track/detail/options.hpp"

namespace navmend::track {

void describe_shape(ForecastOptions& options, OptionTable& table) {
  table.add("history", options.history, "Poses that a forecast rests on; 10, or the model's")
      .within(Shape::kLeastHistory, Shape::kMostHistory)
      .flag("N");
  table.add("horizon", options.horizon, "Steps to forecast; 5, or the model's")
      .within(1, Shape::kMostHorizon)
      .flag("N");
  table
      .add("rate", options.rate_hz,
           "Steps a second; the poses' own rate, or 10 if that is above 25")
      .within(Shape::kLeastRateHz, Shape::kMostRateHz)
      .flag("HZ");
}

void describe_method(ForecastOptions& options, OptionTable& table, std::string help) {
  table.add_choice("method", options.method, named<Method>(kMethodNames), std::move(help))
      .flag("NAME");
}

void describe(ForecastOptions& options, OptionTable& table) {
  describe_method(options, table, "The forecaster; auto, or the model's");
  table.add("model", options.model_file, "A model from `train track`").flag("FILE");
  describe_shape(options, table);
}

Shape shape_of(const ForecastOptions& options) {
  const Shape usual;
  return {options.method.value_or(usual.method), options.history.value_or(usual.history),
          options.horizon.value_or(usual.horizon), options.rate_hz.value_or(usual.rate_hz)};
}

void describe(WatchOptions& options, OptionTable& table) {
  table.add("false_alarms", options.false_alarms_per_hour, "False alarms tolerated in an hour")
      .within(1e-3, 600)
      .flag("N");
  table.add("min_jump", options.min_jump_m, "Smaller jumps and noise raise no alarm")
      .positive()
      .flag("M");
  table.add("max_braking", options.max_braking_mps2, "The robot's hardest braking, in m/s^2")
      .within(0, 1000);
}

}  // namespace navmend::track
