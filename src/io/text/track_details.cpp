#include "io/text/track_details.hpp"

#include <algorithm>

#include "io/text/number_text.hpp"

namespace navmend::io::text {
namespace {

template <float Fix::*kField>
constexpr TrackDetail real_detail(std::string_view name, std::string_view gpx_name = {}) {
  return {name, gpx_name, "float",
          [](const Fix& fix, std::string& text) { append_number(text, fix.*kField); },
          [](std::string_view text, Fix& fix) {
            fix.*kField = static_cast<float>(parse_cell(text, '.').value_or(kNaN));
          }};
}

template <class Count, Count Fix::*kField>
constexpr TrackDetail count_detail(std::string_view name, std::string_view gpx_name = {}) {
  return {name, gpx_name, "int",
          [](const Fix& fix, std::string& text) {
            if (fix.*kField >= 0) text += std::to_string(fix.*kField);
          },
          [](std::string_view text, Fix& fix) {
            const double count = parse_cell(text, '.').value_or(-1);
            const bool fits = count >= 0 && count <= std::numeric_limits<Count>::max();
            fix.*kField = static_cast<Count>(fits ? count : -1);
          }};
}

constexpr std::array<TrackDetail, kTrackDetailCount> kTrackDetails = {
    real_detail<&Fix::geoid_separation_m>("geoid_separation_m", "geoidheight"),
    count_detail<std::int16_t, &Fix::satellites>("satellites", "sat"),
    real_detail<&Fix::hdop>("hdop", "hdop"),
    real_detail<&Fix::speed_mps>("speed_mps"),
    real_detail<&Fix::course_deg>("course_deg"),
    real_detail<&Fix::accuracy_m>("accuracy_m"),
    count_detail<std::int8_t, &Fix::quality>("quality"),
    real_detail<&Fix::bound_m>("bound_m"),
    TrackDetail{"origin",
                {},
                "string",
                [](const Fix& fix, std::string& text) {
                  if (fix.origin == Origin::kEstimated) text += to_string(fix.origin);
                },
                [](std::string_view text, Fix& fix) {
                  if (text == to_string(Origin::kEstimated)) fix.origin = Origin::kEstimated;
                }},
    TrackDetail{"method",
                {},
                "string",
                [](const Fix& fix, std::string& text) { text += to_string(fix.method); },
                [](std::string_view text, Fix& fix) { fix.method = fix_method_named(text); }},
    TrackDetail{"suspect",
                {},
                "bool",
                [](const Fix& fix, std::string& text) { text += fix.suspect ? "1" : ""; },
                [](std::string_view text, Fix& fix) { fix.suspect = text == "1"; }}};

}  // namespace

const std::array<TrackDetail, kTrackDetailCount>& track_details() { return kTrackDetails; }

const TrackDetail* find_track_detail(std::string_view name) {
  const auto* found = std::find_if(
      kTrackDetails.begin(), kTrackDetails.end(),
      [name](const auto& detail) { return detail.name == name || detail.gpx_name == name; });
  return found == kTrackDetails.end() || name.empty() ? nullptr : found;
}

}  // namespace navmend::io::text
