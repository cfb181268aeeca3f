#pragma once

namespace navmend::gnss {

/// Fault detection by residuals (Groves, Principles of GNSS, Inertial, and Multisensor Integrated
/// Navigation Systems, 2013): it fails when a residual is far larger than it has been. The
/// threshold follows the residual's own peaks, since real sensors' errors are neither white nor
/// normal. A fault that lasts becomes usual in a minute or two, by when the trial outages have put
/// it into the bounds.
class ResidualCheck {
 public:
  /// Takes a residual that stands for `dt_s`. One under `tolerance` never fails.
  void add(float residual, float tolerance, float dt_s) noexcept;

  /// Stays true for some seconds after the last residual that was too large.
  [[nodiscard]] bool fails() const noexcept { return failing_s_ > 0; }

  [[nodiscard]] float usual_peak() const noexcept { return usual_peak_; }

 private:
  float usual_peak_ = 0;
  float peak_ = 0;  ///< Of the present window.
  float window_s_ = 0;
  float failing_s_ = 0;
  int windows_ = 0;
};

/// Tells when a reading steps, by its second difference, so that a brisk ramp passes.
class StepCheck {
 public:
  void add(float reading, float tolerance, float dt_s) noexcept;

  [[nodiscard]] bool fails() const noexcept { return check_.fails(); }

 private:
  ResidualCheck check_;
  float reading_ = 0;
  float change_ = 0;
};

}  // namespace navmend::gnss
