#include <fmt/core.h>

#include <algorithm>

#include "io/text/track_details.hpp"
#include "io/text/track_file.hpp"
#include "io/text/track_source.hpp"
#include "navmend/base/detail/text.hpp"

namespace navmend::io::text {
namespace {

/// A gx:Track lists all its times, then its places, then its other values, so it is held whole.
/// This is more than four days at 10 Hz, in 300 MB; navmend writes far shorter ones.
constexpr std::size_t kMaxTrackPoints = 4'000'000;

class KmlReader final : public PointReader {
 public:
  using PointReader::PointReader;

 private:
  void begin(std::string_view name, const char** attributes) override {
    if (name == "placemark") loose_ = untimed_point();
    if (name != "simplearraydata") return;
    detail_ = nullptr;
    values_ = 0;
    for (; *attributes != nullptr; attributes += 2) {
      if (std::string_view(attributes[0]) == "name") detail_ = find_track_detail(attributes[1]);
    }
  }

  void end(std::string_view name, std::string_view text) override {
    if (points() == Points::kLoose) return end_loose(name, text);
    if (name == "when" && parent() == "track") {
      point_at(times_++).time = read_time(text);
    } else if (name == "coord" && parent() == "track") {
      read_place(text, point_at(places_++));
    } else if (name == "value" && parent() == "simplearraydata" && detail_ != nullptr) {
      if (values_ < track_.size()) detail_->read(text, track_[values_++]);
    } else if (name == "track") {
      if (times_ != places_ && times_ > 0) {
        throw InputError(place(),
                         fmt::format("a track has {} times for {} places", times_, places_));
      }
      end_track();
    }
  }

  void end_loose(std::string_view name, std::string_view text) {
    if (name == "when" && parent() == "timestamp") loose_.time = read_time(text);
    if (name == "coordinates" && parent() == "point") read_place(text, loose_);
    if (name == "placemark" && loose_.has_position()) emit(loose_);
  }

  void end_track() {
    for (; !track_.empty(); track_.pop_front()) emit(track_.front());
    times_ = places_ = 0;
  }

  /// Of a cut track, the points that have both a time and a place.
  void end_early() override {
    track_.resize(std::min(times_, places_));
    end_track();
  }

  static Fix untimed_point() {
    Fix fix{kNoTime};
    fix.origin = Origin::kMeasured;
    return fix;
  }

  Fix& point_at(std::size_t index) {
    if (index == kMaxTrackPoints) {
      throw InputError(place(),
                       fmt::format("a track has more than the {} points allowed", kMaxTrackPoints));
    }
    if (index == track_.size()) track_.push_back(untimed_point());
    return track_[index];
  }

  /// Longitude, latitude and perhaps altitude, between blanks or commas. Empty is no fix.
  void read_place(std::string_view text, Fix& fix) const {
    std::string spaced(text);
    std::replace_if(
        spaced.begin(), spaced.end(), [](char c) { return c == '\t' || c == '\n'; }, ' ');
    const bool by_commas =
        spaced.find(',') != std::string::npos &&
        (spaced.find('.') != std::string::npos || spaced.find(' ') == std::string::npos);
    std::vector<std::string_view> parts = split(spaced, by_commas ? ',' : ' ');
    parts.erase(std::remove(parts.begin(), parts.end(), ""), parts.end());
    if (parts.empty()) return;
    if (parts.size() != 2 && parts.size() != 3) {
      throw InputError(
          place(), fmt::format("{} is not a longitude, a latitude and an altitude", excerpt(text)));
    }
    fix.lon_deg = read_number(parts[0]);
    fix.lat_deg = read_number(parts[1]);
    if (parts.size() == 3) fix.alt_m = read_number(parts[2]);
  }

  std::deque<Fix> track_;
  std::size_t times_ = 0;
  std::size_t places_ = 0;
  std::size_t values_ = 0;
  const TrackDetail* detail_ = nullptr;  ///< Of the array being read.
  Fix loose_;
};

}  // namespace

std::unique_ptr<Source> open_kml(const Input& input) {
  return open_track(input, [](const Input& file, Points points) -> std::unique_ptr<PointReader> {
    return std::make_unique<KmlReader>(file, points);
  });
}

}  // namespace navmend::io::text
