#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "navmend/data/sector.hpp"

namespace navmend {

/// The ranges between which the robot's body echoes in one sector.
struct EchoBand {
  Sector sector;
  float nearest_m = kInff;  ///< Both are +inf where the body gives no return.
  float farthest_m = kInff;

  [[nodiscard]] bool is_silent() const { return std::isinf(nearest_m); }
};

/// What a scanner sees of the robot. Neighbouring bands follow each other counter-clockwise.
using Body = std::vector<EchoBand>;

/// Reads "A:B:NEAREST:FARTHEST" and "A:B:silent", in degrees and metres, with commas between them.
/// "none" or a blank text is no band. Throws UsageError.
Body parse_body(std::string_view text);

/// One band as parse_body() reads it, to the millimetre.
std::string to_string(const EchoBand& band);

/// Something that rode along for part of a log.
struct Load {
  Sector sector;
  Body body;
  Time first;  ///< The stamps of the first and the last scan that show it.
  Time last;
};

/// A stretch of the body without a step in depth.
struct BodyPart {
  Sector sector;
  double nearest_m = kInf;  ///< Of its surface; +inf, like the next, if it is silent.
  double farthest_m = kInf;
  /// The box around that surface, in the frame that the mount is given in. NaN if it is silent.
  double min_x_m = kNaN;
  double max_x_m = kNaN;
  double min_y_m = kNaN;
  double max_y_m = kNaN;
};

std::vector<BodyPart> parts_of(const Body& body, const Pose2& mount, bool upside_down);

/// "30 to 60 degrees at 0.21 to 0.26 m (x 0.11 to 0.22, y 0.13 to 0.22 m)".
std::string to_string(const BodyPart& part);

}  // namespace navmend
