#include "navmend/lidar/detail/fill_options.hpp"

#include <fmt/core.h>

#include "lidar/fill/interpolating_filler.hpp"
#include "navmend/base/detail/text.hpp"
#include "navmend/base/error.hpp"
#include "navmend/lidar/detail/map_filler.hpp"
#include "navmend/lidar/scan_model.hpp"

namespace navmend::lidar {
namespace {

/// In the order of FillMethod.
const char* const kMethodNames[] = {"auto", "map", "interpolate"};

void describe_method(FillOptions& options, OptionTable& table) {
  const std::string help = "How blind beams are estimated; a learner needs --model";
  table
      .add_choice("method", options.method,
                  {{kMethodNames[0], FillMethod::kAuto},
                   {kMethodNames[1], FillMethod::kMap},
                   {kMethodNames[2], FillMethod::kInterpolate}},
                  help)
      .flag("NAME");
  Option& learner =
      table.add_choice("method", options.learner, learn::methods(), help).flag("NAME");
  learner.default_text.clear();
  learner.set = [&options, choose = learner.set](const Option& self, std::string_view text) {
    choose(self, text);
    options.method = FillMethod::kLearner;
  };
}

}  // namespace

void describe(FillOptions& options, OptionTable& table) {
  describe_method(options, table);
  table
      .add("max_beam_error", options.max_beam_error_m,
           "Decline a beam whose 95% bound is wider than this; inf estimates everything")
      .positive()
      .flag("M");
  table.add("map", options.map_file, "A prior map in map_server format").flag("MAP.yaml");
  Option& pose = table.add_custom(
      "initial_pose", "The scanner's start in the map; its first odometry pose if not given", "",
      [&options](std::string_view text) { options.initial_pose = parse_pose(text); });
  pose.flag("X,Y,YAW");
  table.add("model", options.model_file, "A model from `navmend train scan`").flag("FILE");
}

std::string method_name(const FillOptions& options) {
  if (options.method == FillMethod::kLearner) return learn::to_string(options.learner);
  return kMethodNames[static_cast<int>(options.method)];
}

void validate(const FillOptions& options) {
  const std::string name = method_name(options);
  if (options.method == FillMethod::kLearner && !options.model) {
    throw UsageError(
        fmt::format("the method {} needs a model", name),
        fmt::format("make one with `navmend train scan --method {}`, and pass --model", name));
  }
  if (options.method == FillMethod::kLearner && options.model->method() != options.learner) {
    throw UsageError(fmt::format("the method is {}, but the model is a {}", name,
                                 learn::to_string(options.model->method())));
  }
  if (!options.uses_map() && options.save_map_file) {
    throw UsageError(fmt::format("the method {} builds no map to save", name), "use --method map");
  }
}

std::unique_ptr<Filler> make_filler(const FillOptions& options, bool causal,
                                    std::shared_ptr<const slam::ScanMatcher> matcher) {
  validate(options);
  if (options.method == FillMethod::kLearner) return std::make_unique<LearnedFiller>(options.model);
  if (options.method == FillMethod::kInterpolate) {
    return std::make_unique<InterpolatingFiller>(options.max_beam_error_m);
  }
  return std::make_unique<MapFiller>(options, causal, std::move(matcher));
}

}  // namespace navmend::lidar
