#pragma once

#include <optional>

#include "localization/likelihood_field.hpp"

namespace navmend::localization {

/// Looks through a whole map for where one scan was taken, outwards from a guess. It works in
/// slices of a few milliseconds, so that a large map holds up nothing.
class GlobalSearch {
 public:
  /// The field must outlive it.
  GlobalSearch(const LikelihoodField& field, Points points, const Pose2& guess);

  /// Does one slice. False once the map is covered, or one place near the guess fits very well.
  bool advance();

  struct Place {
    Pose2 map_from_scanner;
    double fit = 0;
  };

  [[nodiscard]] const Place& best() const { return best_; }

  /// Whether no other place that was tried fits nearly as well.
  [[nodiscard]] bool is_unique() const;

 private:
  struct Candidate {
    float cost_m;
    Point at;  ///< In cells.
    int heading;
  };

  void try_position(Point at, std::vector<Candidate>& kept) const;
  void consider(const Candidate& candidate);

  const LikelihoodField& field_;
  Points points_;
  std::size_t coarse_count_ = 0;
  Points turned_;  ///< A few of the points in cells, for each heading.
  Point centre_;
  int ring_ = 0;  ///< The positions lie on squares around the centre.
  int last_ring_ = 0;
  int along_ring_ = 0;
  Place best_;
  double rival_fit_ = 0;
};

}  // namespace navmend::localization
