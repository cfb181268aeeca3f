#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "navmend/base/detail/payload.hpp"
#include "navmend/lidar/detail/training_scans.hpp"

namespace navmend::lidar {

/// How a model turns a scan's ranges into a regressor's inputs and targets.
///
/// No return becomes the ceiling: the longest range seen in training. An input that is missing or
/// too close is bridged from its neighbours; such a target stays unknown, and is not learnt from.
class ScanLayout {
 public:
  /// Neighbouring targets, and the inputs on either side; at the end of the view, the same one.
  struct Run {
    std::size_t first = 0;
    std::size_t count = 0;
    std::size_t input_before = 0;
    std::size_t input_after = 0;
  };

  ScanLayout() = default;

  /// Leaves out beams that were never measured. Throws InputError if no input or target remains.
  ScanLayout(const TrainingScans& scans, const Sectors& blind);

  [[nodiscard]] const BeamFan& fan() const { return fan_; }
  [[nodiscard]] std::size_t inputs() const { return input_beams_.size(); }
  [[nodiscard]] const std::vector<std::uint32_t>& target_beams() const { return target_beams_; }
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  [[nodiscard]] float ceiling_m() const { return ceiling_m_; }

  /// Both read a range per beam of fan(), and count the values that were measured. Inputs are of no
  /// use if none was.
  std::size_t encode_inputs(const float* ranges_m, float* inputs) const;
  std::size_t encode_targets(const float* ranges_m, float* targets) const;

  /// For each target, the range of a straight wall between the inputs beside its sector.
  [[nodiscard]] std::vector<float> straight_walls(const float* inputs) const;

  /// The range that a predicted target stands for: positive, or +inf for no return.
  [[nodiscard]] float decode_m(float target) const;

  void write(PayloadWriter& archive) const;
  static ScanLayout read(PayloadReader& archive);

 private:
  enum class Use : std::uint8_t { kInput, kTarget, kNone };

  void list_beams();

  BeamFan fan_;
  std::vector<Use> uses_;  ///< One per beam.
  float ceiling_m_ = 0;
  bool has_no_returns_ = false;

  // From the above. On a full turn they start at an input, so that no run is cut at the seam.
  std::vector<std::uint32_t> input_beams_;
  std::vector<std::uint32_t> target_beams_;
  std::vector<Run> runs_;
};

}  // namespace navmend::lidar
