#include <fmt/core.h>

#include "io/text/number_text.hpp"
#include "io/text/time_text.hpp"
#include "io/text/track_details.hpp"
#include "io/text/track_file.hpp"
#include "io/text/track_sink.hpp"

namespace navmend::io::text {
namespace {

/// Appends the detail's element, unless the fix has no value for it.
void add_gpx_detail(const TrackDetail& detail, const Fix& fix, std::string& xml) {
  const bool is_ours = detail.gpx_name.empty();
  const std::string_view name = is_ours ? detail.name : detail.gpx_name;
  std::string value;
  detail.append(fix, value);
  if (value.empty()) return;
  xml.append(is_ours ? "<nm:" : "<").append(name) += '>';
  xml.append(value).append(is_ours ? "</nm:" : "</").append(name) += '>';
}

class GpxSink final : public TrackSink {
 public:
  GpxSink(const std::filesystem::path& path, EstimatesAs estimates_as)
      : TrackSink(path), estimates_as_(estimates_as) {}

 private:
  void begin_file(std::string& xml) const override {
    xml += fmt::format(
        R"(<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" creator="navmend" xmlns="http://www.topografix.com/GPX/1/1" xmlns:nm="{}">
)",
        kOurNamespace);
  }

  void begin_track(std::string_view name, Origin origin, std::string& xml) const override {
    xml += fmt::format("<trk><name>{}</name><type>{}</type>\n", name, to_string(origin));
    if (origin == Origin::kMeasured) return;
    xml += R"(<extensions><line xmlns="http://www.topografix.com/GPX/gpx_style/0/2">)"
           "<color>FF7F00</color></line></extensions>\n";
  }

  void end_track(std::string& xml) const override { xml += "</trk>\n"; }
  void end_file(std::string& xml) const override { xml += "</gpx>\n"; }

  void add_points(const std::vector<Fix>& points, bool begins_segment, bool ends_segment,
                  std::string& xml) const override {
    if (begins_segment) xml += "<trkseg>\n";
    for (const Fix& fix : points) add_point(fix, xml);
    if (ends_segment) xml += "</trkseg>\n";
  }

  void add_point(const Fix& fix, std::string& xml) const {
    append_rounded(xml += "<trkpt lat=\"", fix.lat_deg, kDegreeDecimals);
    // The schema's longitudes stop short of 180.
    append_rounded(xml += "\" lon=\"", fix.lon_deg == 180 ? -180 : fix.lon_deg, kDegreeDecimals);
    xml += "\">";
    if (std::isfinite(fix.alt_m)) {
      append_rounded(xml += "<ele>", fix.alt_m, 4);
      xml += "</ele>";
    }
    append_iso_time(xml += "<time>", fix.time);
    xml += "</time>";

    const auto* detail = track_details().begin();
    add_gpx_detail(*detail++, fix, xml);
    if (fix.origin == Origin::kEstimated) {
      const bool as_fix = estimates_as_ == EstimatesAs::kFix && fix.method != FixMethod::kReceiver;
      xml += as_fix ? "<fix>2d</fix>" : "<fix>none</fix>";
    }
    while (!detail->gpx_name.empty()) add_gpx_detail(*detail++, fix, xml);
    const std::size_t without_extensions = xml.size();
    const std::size_t without_details = xml.append("<extensions>").size();
    while (detail != track_details().end()) add_gpx_detail(*detail++, fix, xml);
    if (xml.size() == without_details) {
      xml.resize(without_extensions);
    } else {
      xml += "</extensions>";
    }
    xml += "</trkpt>\n";
  }

  EstimatesAs estimates_as_;
};

}  // namespace

std::unique_ptr<Sink> create_gpx(const std::filesystem::path& path, const WriteOptions& options,
                                 Monitor& /*monitor*/) {
  return std::make_unique<GpxSink>(path, options.estimates_as);
}

}  // namespace navmend::io::text
