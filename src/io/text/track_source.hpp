#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>

#include "io/text/xml_reader.hpp"

namespace navmend::io::text {

/// The points that one pass over a GPX or KML file takes.
enum class Points : std::uint8_t { kOfTracks, kLoose };

/// One pass over the points of a GPX or KML file, in the file's order.
class PointReader : public XmlReader {
 public:
  PointReader(const Input& input, Points points) : XmlReader(input), points_(points) {}

  std::optional<Fix> next();

  /// The points so far that were left out for want of a time.
  [[nodiscard]] std::size_t untimed() const { return untimed_; }

  /// The waypoints and route points so far, in a pass that takes only tracks.
  [[nodiscard]] std::size_t passed_over() const { return passed_over_; }

 protected:
  static constexpr Time kNoTime = Time::min();

  /// Hands on a point that was read. Throws InputError if it is not on Earth.
  void emit(Fix fix);

  void pass_over() { ++passed_over_; }

  /// Throws InputError; kNoTime for an empty text.
  [[nodiscard]] Time read_time(std::string_view text) const;

  /// Throws InputError; NaN for an empty text.
  [[nodiscard]] double read_number(std::string_view text) const;

  [[nodiscard]] Points points() const { return points_; }

 private:
  Points points_;
  std::deque<Fix> ready_;
  std::size_t untimed_ = 0;
  std::size_t passed_over_ = 0;
  std::size_t emitted_ = 0;
};

using MakePointReader = std::unique_ptr<PointReader> (*)(const Input&, Points);

/// The fixes of a GPX or KML file, with navmend's track of estimates merged back in by time.
std::unique_ptr<Source> open_track(const Input& input, MakePointReader make);

}  // namespace navmend::io::text
