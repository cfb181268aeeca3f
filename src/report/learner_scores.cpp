#include "navmend/report/detail/learner_scores.hpp"

#include <fmt/core.h>

#include <utility>

#include "navmend/report/detail/table.hpp"

namespace navmend::report {
namespace {

using Names = std::vector<std::string>;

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
        {score.method, number_cell(score.mean_error_m, 3), number_cell(score.rms_error_m, 3),
         number_cell(100 * score.filled, 1), number_cell(100 * score.coverage, 1),
         number_cell(learner.fit_s, 2), number_cell(scan_us, 0), number_cell(size_mb, 1)},
        swept_value));
  }

  [[nodiscard]] const Json& rows() const { return rows_; }
  [[nodiscard]] std::string text() const { return table_.text(); }

 private:
  static Names with_value(Names cells, const std::string& value) {
    if (!value.empty()) cells.insert(cells.begin() + 1, value);
    return cells;
  }

  Table table_;
  Json rows_ = Json::array();
};

/// The lower half of the paper's table 3, with the columns numbered to keep it narrow.
Summary summarize_significance(const std::vector<eval::LearnerScore>& scores) {
  Names header = {"Wilcoxon's p", "measured"};
  for (std::size_t i = 1; i < scores.size(); ++i) header.push_back(fmt::format("({})", i));
  Table table(header);
  Summary summary;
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

}  // namespace

Summary summarize(const std::vector<eval::LearnerScore>& scores) {
  LearnerTable table;
  for (const eval::LearnerScore& score : scores) table.add(score);
  Summary summary = summarize_significance(scores);
  summary.data["learners"]["methods"] = table.rows();
  summary.text.insert(0, table.text());
  return summary;
}

Summary summarize(const std::string& option, const std::vector<SweptScore>& points) {
  LearnerTable table(option);
  for (const SweptScore& point : points) table.add(point.score, point.value);
  return {{{"sweep", {{"name", option}, {"points", table.rows()}}}}, table.text()};
}

}  // namespace navmend::report
