#include "navmend/report/detail/scan_scores.hpp"

#include <fmt/core.h>

#include "navmend/report/detail/table.hpp"

namespace navmend::report {
namespace {

enum class Effect : std::uint8_t { kHelps, kSame, kHarms };

/// A difference counts if it is a fifth of the larger error, and more than a localizer's noise.
Effect effect_of_filling(double masked_m, double filled_m) {
  constexpr double kNoiseM = 0.01;
  constexpr double kTellingShare = 0.2;
  const double gain_m = masked_m - filled_m;
  if (!(std::abs(gain_m) > std::max(kNoiseM, kTellingShare * std::max(masked_m, filled_m)))) {
    return Effect::kSame;
  }
  return gain_m > 0 ? Effect::kHelps : Effect::kHarms;
}

const char* name_of(Effect effect) {
  return effect == Effect::kHelps ? "helps" : (effect == Effect::kSame ? "same" : "harms");
}

std::string advice(std::string_view task, Effect effect) {
  if (effect == Effect::kHelps) return fmt::format("  For {}, filling helps.\n", task);
  return fmt::format("  For {}, masking alone does {}: use the masked scans.\n", task,
                     effect == Effect::kSame ? "as well as filling" : "better than filling");
}

}  // namespace

Summary summarize(const std::vector<eval::ScanScore>& scores, double max_bound_m) {
  Summary summary;
  Json& methods = summary.data["methods"] = Json::array();
  Table table({"method", "MAE m", "RMSE m", "filled %", "their MAE m", "in bound %", "too far %",
               "ms/scan"});
  for (const eval::ScanScore& score : scores) {
    methods.push_back({{"method", score.method},
                       {"returns", score.returns},
                       {"mae_m", score.mean_error_m},
                       {"rmse_m", score.rms_error_m},
                       {"block_mae_m", score.block_errors_m},
                       {"filled", score.filled},
                       {"filled_mae_m", score.filled_error_m},
                       {"coverage", score.coverage},
                       {"mean_bound_m", score.mean_bound_m},
                       {"too_far", score.too_far},
                       {"invented", score.invented},
                       {"ms_per_scan", 1000 * score.seconds_per_scan}});
    table.add({score.method, number_cell(score.mean_error_m, 3), number_cell(score.rms_error_m, 3),
               number_cell(100 * score.filled, 1), number_cell(score.filled_error_m, 3),
               number_cell(100 * score.coverage, 1), number_cell(100 * score.too_far, 2),
               number_cell(1000 * score.seconds_per_scan, 2)});
  }
  summary.text = fmt::format(
      "\n{}\n"
      "  MAE and RMSE are over all {}. Filled are those with a bound of at most\n"
      "  {:g} m; the columns after it are of those, and too far is by over 0.3 m.\n",
      table.text(), counted(scores.front().returns, "hidden return"), max_bound_m);
  return summary;
}

Summary summarize(const std::vector<eval::LocalizationScore>& scores) {
  Summary summary;
  if (scores.empty()) {
    summary.data["localization"] = nullptr;
    summary.text = "\n  Localization is not scored: even the whole scans give no consistent map.\n";
    return summary;
  }

  Json& data = summary.data["localization"];
  Table table({"scans", "error in a map, cm", "drift, cm per 10 m"});
  for (const eval::LocalizationScore& score : scores) {
    data[score.scans] = {{"error_m", score.mean_error_m},
                         {"drift_m_per_10_m", score.drift_per_10_m}};
    table.add({score.scans, number_cell(100 * score.mean_error_m, 1),
               number_cell(100 * score.drift_per_10_m, 1)});
  }
  const eval::LocalizationScore& masked = scores[2];
  const eval::LocalizationScore& filled = scores[3];
  const Effect on_error = effect_of_filling(masked.mean_error_m, filled.mean_error_m);
  data["effect_on_error"] = name_of(on_error);
  summary.text = fmt::format(
      "\n{}\n"
      "  A plain scan matcher, against where the whole scans put the robot. Raw scans have\n"
      "  a body's echoes in the hidden sectors; filled ones are causal.\n{}",
      table.text(), advice("localizing in a map", on_error));
  if (!std::isnan(masked.drift_per_10_m)) {
    const Effect on_drift = effect_of_filling(masked.drift_per_10_m, filled.drift_per_10_m);
    data["effect_on_drift"] = name_of(on_drift);
    summary.text += advice("laser odometry", on_drift);
  }
  return summary;
}

}  // namespace navmend::report
