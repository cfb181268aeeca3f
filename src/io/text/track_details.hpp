#pragma once

#include <array>
#include <string>
#include <string_view>

#include "navmend/core/fix.hpp"

namespace navmend::io::text {

/// A field of a fix, beyond its time and place, as GPX and KML files hold it.
struct TrackDetail {
  std::string_view name;      ///< Of navmend's GPX extension, and of its KML array.
  std::string_view gpx_name;  ///< Of GPX 1.1's own element, if it has one.
  std::string_view kml_type;
  void (*append)(const Fix& fix, std::string& text);  ///< Nothing if the fix has no value.
  void (*read)(std::string_view text, Fix& fix);
};

inline constexpr std::size_t kTrackDetailCount = 11;

/// Those with a gpx_name come first, in the order that GPX's schema requires.
const std::array<TrackDetail, kTrackDetailCount>& track_details();

/// By either of its names. Null if there is none.
const TrackDetail* find_track_detail(std::string_view name);

/// The mark of a file that keeps its estimates in a track of their own.
inline constexpr std::string_view kOurNamespace = "urn:navmend:track:1";

}  // namespace navmend::io::text
