#pragma once

#include <string>
#include <vector>

#include "navmend/eval/detail/learner_study.hpp"
#include "navmend/report/summary.hpp"

namespace navmend::report {

/// The learners' table and Wilcoxon's, under the keys "learners" and "wilcoxon". Requires a score.
Summary summarize(const std::vector<eval::LearnerScore>& scores);

/// A learner's score at one value of an option.
struct SweptScore {
  std::string value;
  eval::LearnerScore score;
};

/// The curves over that option, under the key "sweep".
Summary summarize(const std::string& option, const std::vector<SweptScore>& points);

}  // namespace navmend::report
