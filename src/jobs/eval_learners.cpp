#include "navmend/jobs/eval_learners.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jobs/scan_scores.hpp"
#include "navmend/base/error.hpp"
#include "navmend/base/text.hpp"
#include "navmend/report/table.hpp"

namespace navmend::jobs {
namespace {

using Names = std::vector<std::string>;
using Methods = std::vector<learn::Method>;

Methods all_learners() {
  Methods all;
  for (const auto& named : learn::methods()) all.push_back(named.second);
  return all;
}

learn::LearnerOptions with_setting(learn::LearnerOptions options, std::string_view name,
                                   std::string_view value) {
  OptionTable table;
  describe(options, table);
  table.set(name, value);
  return options;
}

Methods parse_learners(std::string_view text) {
  const std::string words = to_lower(trim(text));
  if (words == "all") return all_learners();
  if (words == "none") return {};
  Methods chosen;
  for (const std::string_view name : split(words, ',')) {
    learn::Method method{};
    OptionTable table;
    table.add_choice("learner", method, learn::methods(), "");
    table.set("learner", name);
    if (std::count(chosen.begin(), chosen.end(), method) == 0) chosen.push_back(method);
  }
  return chosen;
}

EvalLearnersOptions::Sweep parse_sweep(std::string_view text) {
  const std::size_t equals = std::min(text.find('='), text.size());
  EvalLearnersOptions::Sweep sweep{option_name(text.substr(0, equals)), {}};
  for (const std::string_view value : split(text.substr(std::min(equals + 1, text.size())), ',')) {
    with_setting({}, sweep.name, value);  // Fails now, and not after the first fits.
    sweep.values.emplace_back(value);
  }
  if (sweep.values.empty()) throw UsageError("expected NAME=A,B,C, such as max_depth=10,20,30");
  return sweep;
}

Methods chosen_learners(const EvalLearnersOptions& options, const lidar::FillOptions& fill) {
  if (options.learners) return *options.learners;
  if (fill.method == lidar::FillMethod::kLearner && (!fill.model_file || options.sweep)) {
    return {fill.learner};
  }
  if (options.sweep) {
    throw UsageError("--sweep needs the learner to tune", "name one, as in --method forest");
  }
  return fill.method == lidar::FillMethod::kAuto && !fill.model_file ? all_learners() : Methods{};
}

/// A table of scores, for people and as JSON, with a column for the swept value if there is one.
class LearnerTable {
 public:
  explicit LearnerTable(const std::string& swept_name = {})
      : table_(with_value(
            {"method", "MAE m", "RMSE m", "filled %", "in bound %", "fit s", "us/scan", "model MB"},
            swept_name)) {}

  void add(const eval::LearnerScore& learner, const std::string& swept_value = {}) {
    const eval::ScanScore& score = learner.score;
    const double scan_us = 1e6 * score.seconds_per_scan;
    rows_.push_back({{"method", score.method},
                     {"mae_m", score.mean_error_m},
                     {"rmse_m", score.rms_error_m},
                     {"filled", score.filled},
                     {"coverage", score.coverage},
                     {"fit_s", learner.fit_s},
                     {"scan_us", scan_us},
                     {"model_bytes", learner.model_bytes}});
    if (!swept_value.empty()) rows_.back()["value"] = swept_value;
    const double size_mb =
        learner.model_bytes > 0 ? static_cast<double>(learner.model_bytes) / 1e6 : kNaN;
    table_.add(with_value(
        {score.method, score_cell(score.mean_error_m, 3), score_cell(score.rms_error_m, 3),
         score_cell(100 * score.filled, 1), score_cell(100 * score.coverage, 1),
         score_cell(learner.fit_s, 2), score_cell(scan_us, 0), score_cell(size_mb, 1)},
        swept_value));
  }

  [[nodiscard]] const report::Json& rows() const { return rows_; }
  [[nodiscard]] std::string text() const { return table_.text(); }

 private:
  static Names with_value(Names cells, const std::string& value) {
    if (!value.empty()) cells.insert(cells.begin() + 1, value);
    return cells;
  }

  report::Table table_;
  report::Json rows_ = report::Json::array();
};

/// The lower half of the paper's table 3, with the columns numbered to keep it narrow.
report::Summary summarize_significance(const std::vector<eval::LearnerScore>& scores) {
  Names header = {"Wilcoxon's p", "measured"};
  for (std::size_t i = 1; i < scores.size(); ++i) header.push_back(fmt::format("({})", i));
  report::Table table(header);
  report::Summary summary;
  Names row;
  for (const eval::Significance& cell : eval::compare_pairs(scores)) {
    summary.data["wilcoxon"].push_back({{"a", cell.a}, {"b", cell.b}, {"p", cell.p_value}});
    row.push_back(fmt::format("{:.3f}", cell.p_value));
    if (cell.b != scores[row.size() - 1].score.method) continue;
    row.insert(row.begin(), fmt::format("({}) {}", row.size(), cell.b));
    row.resize(header.size());
    table.add(std::exchange(row, {}));
  }
  summary.text = fmt::format(
      "\n{}\n"
      "  Over {} blocks of scans. Below 0.05, two methods' errors differ, or in the first\n"
      "  column, the method's ranges are biased.\n",
      table.text(), scores.front().score.block_errors_m.size());
  return summary;
}

report::Summary compare_learners(const eval::LearnerStudy& study, const Methods& methods,
                                 const lidar::FillOptions& fill, const EvalLearnersOptions& options,
                                 Monitor& monitor) {
  lidar::FillOptions rival = fill;
  rival.method = lidar::FillMethod::kInterpolate;
  std::vector<eval::LearnerScore> scores = {study.score("interpolate", make_filler(rival, true))};
  if (options.split == eval::Split::kTime && !options.stands_alone(fill)) {
    rival.method = lidar::FillMethod::kMap;
    scores.push_back(study.score("map --causal", make_filler(rival, true)));
  }
  for (const learn::Method method : methods) {
    scores.push_back(study.score({method, options.learner}, monitor));
  }

  LearnerTable table;
  for (const eval::LearnerScore& score : scores) table.add(score);
  report::Summary summary = summarize_significance(scores);
  summary.data["learners"]["methods"] = table.rows();
  summary.text.insert(0, table.text());
  return summary;
}

report::Summary sweep_learners(const eval::LearnerStudy& study, const Methods& methods,
                               const EvalLearnersOptions::Sweep& sweep,
                               const learn::LearnerOptions& options, Monitor& monitor) {
  LearnerTable table(sweep.name);
  for (const learn::Method method : methods) {
    for (const std::string& value : sweep.values) {
      table.add(study.score({method, with_setting(options, sweep.name, value)}, monitor), value);
    }
  }
  return {{{"sweep", {{"name", sweep.name}, {"points", table.rows()}}}}, table.text()};
}

}  // namespace

bool EvalLearnersOptions::stands_alone(const lidar::FillOptions& fill) const {
  return sweep || (learners && !learners->empty()) ||
         (fill.method == lidar::FillMethod::kLearner && !fill.model_file);
}

void describe(EvalLearnersOptions& options, OptionTable& table) {
  Option& learners = table.add_custom(
      "learners", "Train and score only these learners; all, or none to skip them", "",
      [&options](std::string_view text) { options.learners = parse_learners(text); });
  learners.flag("A,B").is_list = true;
  table
      .add_choice("split", options.split,
                  {{"time", eval::Split::kTime}, {"shuffled", eval::Split::kShuffled}},
                  "How scans are held out from the learners; shuffled flatters them")
      .flag("HOW");
  Option& sweep =
      table.add_custom("sweep", "Score a learner at each value of one of its options", "",
                       [&options](std::string_view text) { options.sweep = parse_sweep(text); });
  sweep.flag("NAME=A,B,C");
  describe(options.learner, table);
}

report::Summary eval_learners(const eval::StudiedScans& scans, const eval::Hiding& hiding,
                              const lidar::FillOptions& fill, const EvalLearnersOptions& options,
                              Monitor& monitor) {
  const Methods methods = chosen_learners(options, fill);
  if (methods.empty()) return {};
  if (scans.fan.count == 0) throw InputError({scans.log_name}, "has scans with no beams");
  const eval::LearnerStudy study(scans, hiding, fill.max_beam_error_m, options.split,
                                 options.learner.seed);
  report::Summary summary;
  try {
    summary = options.sweep
                  ? sweep_learners(study, methods, *options.sweep, options.learner, monitor)
                  : compare_learners(study, methods, fill, options, monitor);
  } catch (const InputError& error) {
    if (options.stands_alone(fill)) throw;
    return {report::Json::object(),
            fmt::format("\n  The learners are not scored: {}\n", printable(error.what()))};
  }

  const bool in_time = options.split == eval::Split::kTime;
  summary.data["learners"].update({{"split", in_time ? "time" : "shuffled"},
                                   {"train_scans", study.training_scans()},
                                   {"test_scans", study.scored_scans()}});
  summary.text.insert(0, fmt::format("\n  Trained on {} {}, and scored on the other {}:\n\n",
                                     in_time ? "the first" : "a random",
                                     report::counted(study.training_scans(), "scan"),
                                     report::grouped(study.scored_scans())));
  return summary;
}

}  // namespace navmend::jobs
