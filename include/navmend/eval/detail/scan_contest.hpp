#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "navmend/eval/detail/hiding.hpp"
#include "navmend/lidar/detail/filler.hpp"

namespace navmend::eval {

/// How one method did on the hidden beams. NaN where there was nothing to measure.
struct ScanScore {
  std::string method;
  std::size_t returns = 0;  ///< Hidden beams that had a return.
  /// Over all of those, whatever the bound. Interpolation stands in where the method has no range,
  /// so that no method gains by keeping silent.
  double mean_error_m = kNaN;
  double rms_error_m = kNaN;
  std::vector<double> block_errors_m;  ///< The mean error in equal parts of the log, in order.
  std::vector<double> block_biases_m;  ///< Likewise with its sign; positive is too far.

  /// The share that got a range within the limit. The next four are of those.
  double filled = kNaN;
  double filled_error_m = kNaN;
  double coverage = kNaN;
  double too_far = kNaN;  ///< The share that were over 0.3 m too far.
  double mean_bound_m = kNaN;

  double invented = kNaN;  ///< The share of the hidden beams without a return that got a range.
  double seconds_per_scan = kNaN;
};

/// Hides sectors of a stream from several fillers, and scores them, in one pass.
class ScanContest {
 public:
  static constexpr std::size_t kBlocks = 20;

  /// Fillers see all `scans`, and are scored from number `first_scored` on.
  ScanContest(Hiding hiding, double max_bound_m, std::size_t first_scored, std::size_t scans);

  /// Call before the first scan.
  void enter(std::string method, std::unique_ptr<lidar::Filler> filler);

  void add(const Scan& recorded);

  /// In the order of entry.
  std::vector<ScanScore> finish();

 private:
  /// A hidden beam that was measured.
  struct Question {
    std::size_t beam;
    float truth_m;
    float interpolated_m;
  };

  struct Sum {
    void add(double value) { total += value, ++count; }
    [[nodiscard]] double mean() const {
      return count == 0 ? kNaN : total / static_cast<double>(count);
    }

    double total = 0;
    std::size_t count = 0;
  };

  struct Entrant {
    std::string method;
    std::unique_ptr<lidar::Filler> filler;
    std::size_t answered = 0;
    double seconds = 0;
    Sum error_m{}, squared_error{}, filled_error_m{}, covered{}, too_far{}, bound_m{}, invented{};
    std::vector<Sum> blocks{kBlocks};
    std::vector<Sum> signed_blocks{kBlocks};
  };

  [[nodiscard]] std::vector<Question> questions_of(const Scan& recorded, const Scan& masked) const;
  void mark(Entrant& entrant);

  Hiding hiding_;
  double max_bound_m_;
  std::size_t first_scored_;
  std::size_t scans_;
  std::size_t asked_ = 0;
  std::vector<Entrant> entrants_;
  std::deque<std::vector<Question>> open_;  ///< Of the last scans, which some filler still holds.
};

}  // namespace navmend::eval
