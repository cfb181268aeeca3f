#include "navmend/eval/detail/scan_contest.hpp"

#include <algorithm>

#include "eval/timing.hpp"
#include "navmend/scan2d/detail/gaps.hpp"

namespace navmend::eval {

ScanContest::ScanContest(Hiding hiding, double max_bound_m, std::size_t first_scored,
                         std::size_t scans)
    : hiding_(std::move(hiding)),
      max_bound_m_(max_bound_m),
      first_scored_(first_scored),
      scans_(scans) {}

void ScanContest::enter(std::string method, std::unique_ptr<lidar::Filler> filler) {
  entrants_.push_back({std::move(method), std::move(filler)});
}

std::vector<ScanContest::Question> ScanContest::questions_of(const Scan& recorded,
                                                             const Scan& masked) const {
  const BeamMask is_blind = mask_of(hiding_.blind, recorded.fan());
  std::vector<Question> questions;
  for (const scan2d::Gap& gap : scan2d::blind_gaps(masked)) {
    const scan2d::Chord chord(masked, gap);
    for (std::size_t offset = 0; offset < gap.count; ++offset) {
      const std::size_t beam = gap.beam(offset, masked.size());
      const float truth_m = recorded.measured_m(beam);
      if (is_blind[beam] != 0 || !(truth_m > 0)) continue;
      questions.push_back({beam, truth_m, chord.exists() ? chord.range_m(offset) : 0});
    }
  }
  return questions;
}

void ScanContest::add(const Scan& recorded) {
  const Scan masked = hiding_.masked(recorded);
  open_.push_back(asked_++ < first_scored_ ? std::vector<Question>{}
                                           : questions_of(recorded, masked));
  std::size_t answered_by_all = asked_;
  for (Entrant& entrant : entrants_) {
    entrant.seconds += processor_seconds_of([&] { entrant.filler->push(masked); });
    mark(entrant);
    answered_by_all = std::min(answered_by_all, entrant.answered);
  }
  while (open_.size() > asked_ - answered_by_all) open_.pop_front();
}

void ScanContest::mark(Entrant& entrant) {
  constexpr double kTooFarM = 0.3;
  for (; const std::optional<Scan> scan = entrant.filler->pop(); ++entrant.answered) {
    if (entrant.answered < first_scored_) continue;
    const std::size_t block =
        (entrant.answered - first_scored_) * kBlocks / (std::max(scans_, asked_) - first_scored_);
    for (const Question& question : open_[open_.size() - (asked_ - entrant.answered)]) {
      const float range_m = scan->range_m(question.beam);
      const float bound_m = scan->bounds_m[question.beam];
      const bool is_filled =
          std::isfinite(range_m) &&
          lidar::decide({range_m, bound_m}, max_bound_m_) == lidar::Decision::kGiven;
      if (std::isinf(question.truth_m)) {
        entrant.invented.add(is_filled ? 1 : 0);
        continue;
      }
      const double error_m =
          (std::isfinite(range_m) ? range_m : question.interpolated_m) - question.truth_m;
      entrant.error_m.add(std::abs(error_m));
      entrant.squared_error.add(square(error_m));
      entrant.blocks[block].add(std::abs(error_m));
      entrant.signed_blocks[block].add(error_m);
      if (!is_filled) continue;
      entrant.filled_error_m.add(std::abs(error_m));
      entrant.covered.add(std::abs(error_m) <= bound_m ? 1 : 0);
      entrant.too_far.add(error_m > kTooFarM ? 1 : 0);
      entrant.bound_m.add(bound_m);
    }
  }
}

std::vector<ScanScore> ScanContest::finish() {
  std::vector<ScanScore> scores;
  for (Entrant& entrant : entrants_) {
    entrant.seconds += processor_seconds_of([&] { entrant.filler->finish(); });
    mark(entrant);
    ScanScore& score = scores.emplace_back();
    score.method = entrant.method;
    score.returns = entrant.error_m.count;
    score.mean_error_m = entrant.error_m.mean();
    score.rms_error_m = std::sqrt(entrant.squared_error.mean());
    for (const Sum& block : entrant.blocks) {
      if (block.count > 0) score.block_errors_m.push_back(block.mean());
    }
    for (const Sum& block : entrant.signed_blocks) {
      if (block.count > 0) score.block_biases_m.push_back(block.mean());
    }
    score.filled = Sum{static_cast<double>(entrant.covered.count), score.returns}.mean();
    score.filled_error_m = entrant.filled_error_m.mean();
    score.coverage = entrant.covered.mean();
    score.too_far = entrant.too_far.mean();
    score.mean_bound_m = entrant.bound_m.mean();
    score.invented = entrant.invented.mean();
    score.seconds_per_scan = Sum{entrant.seconds, asked_}.mean();
  }
  return scores;
}

}  // namespace navmend::eval
