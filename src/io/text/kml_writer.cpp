#include <fmt/core.h>

#include "io/text/number_text.hpp"
#include "io/text/time_text.hpp"
#include "io/text/track_details.hpp"
#include "io/text/track_file.hpp"
#include "io/text/track_sink.hpp"

namespace navmend::io::text {
namespace {

/// The detail's array for these points, or nothing if none has a value.
std::string kml_array(const TrackDetail& detail, const std::vector<Fix>& points) {
  std::string xml = fmt::format(R"(<gx:SimpleArrayData name="{}">)", detail.name);
  bool has_value = false;
  for (const Fix& fix : points) {
    const std::size_t before = xml.append("<gx:value>").size();
    detail.append(fix, xml);
    has_value = has_value || xml.size() > before;
    xml += "</gx:value>";
  }
  return has_value ? xml + "</gx:SimpleArrayData>\n" : std::string();
}

class KmlSink final : public TrackSink {
 public:
  using TrackSink::TrackSink;

 private:
  /// Measurements are blue and estimates orange; KML spells colours alpha, blue, green, red.
  void begin_file(std::string& xml) const override {
    xml += fmt::format(
        R"(<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2">
<Document>
<Style id="measured"><LineStyle><color>ffd07020</color><width>3</width></LineStyle></Style>
<Style id="estimated"><LineStyle><color>ff007fff</color><width>5</width></LineStyle></Style>
<Schema id="fix" name="{}">
)",
        kOurNamespace);
    for (const TrackDetail& detail : track_details()) {
      xml += fmt::format("<gx:SimpleArrayField name=\"{}\" type=\"{}\"/>\n", detail.name,
                         detail.kml_type);
    }
    xml += "</Schema>\n";
  }

  void begin_track(std::string_view name, Origin origin, std::string& xml) const override {
    xml += fmt::format("<Placemark><name>{}</name><styleUrl>#{}</styleUrl><gx:MultiTrack>\n", name,
                       to_string(origin));
  }

  void end_track(std::string& xml) const override { xml += "</gx:MultiTrack></Placemark>\n"; }
  void end_file(std::string& xml) const override { xml += "</Document>\n</kml>\n"; }

  /// Each piece is a gx:Track, so that a reader need not hold more.
  void add_points(const std::vector<Fix>& points, bool /*begins_segment*/, bool /*ends_segment*/,
                  std::string& xml) const override {
    xml += "<gx:Track>\n";
    for (const Fix& fix : points) {
      append_iso_time(xml += "<when>", fix.time);
      xml += "</when>\n";
    }
    for (const Fix& fix : points) {
      append_rounded(xml += "<gx:coord>", fix.lon_deg, kDegreeDecimals);
      append_rounded(xml += ' ', fix.lat_deg, kDegreeDecimals);
      if (std::isfinite(fix.alt_m)) append_rounded(xml += ' ', fix.alt_m, 4);
      xml += "</gx:coord>\n";
    }
    std::string arrays;
    for (const TrackDetail& detail : track_details()) arrays += kml_array(detail, points);
    if (!arrays.empty()) {
      xml += "<ExtendedData><SchemaData schemaUrl=\"#fix\">\n" + arrays +
             "</SchemaData></ExtendedData>\n";
    }
    xml += "</gx:Track>\n";
  }
};

}  // namespace

std::unique_ptr<Sink> create_kml(const std::filesystem::path& path, const WriteOptions& /*options*/,
                                 Monitor& /*monitor*/) {
  return std::make_unique<KmlSink>(path);
}

}  // namespace navmend::io::text
