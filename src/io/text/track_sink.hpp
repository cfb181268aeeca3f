#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "navmend/data/sink.hpp"
#include "navmend/io/detail/text_output.hpp"

namespace navmend::io::text {

/// The frame of a GPX or KML writer: a track of measurements, then one of estimates. Each breaks
/// into segments where the other takes over, so that no line is drawn across an outage.
class TrackSink : public Sink {
 public:
  explicit TrackSink(const std::filesystem::path& path);

  void write(const Sample& sample) final;
  void commit() final;

 protected:
  /// Each appends XML. Names come escaped.
  virtual void begin_file(std::string& xml) const = 0;
  virtual void begin_track(std::string_view name, Origin origin, std::string& xml) const = 0;
  virtual void end_track(std::string& xml) const = 0;
  virtual void end_file(std::string& xml) const = 0;

  /// A long segment comes in pieces.
  virtual void add_points(const std::vector<Fix>& points, bool begins_segment, bool ends_segment,
                          std::string& xml) const = 0;

 private:
  void write_points(bool ends_segment);
  [[noreturn]] void fail() const;

  TextOutput file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> estimates_;  ///< Their XML, until commit().
  std::string name_;
  std::string xml_;
  std::vector<Fix> points_;
  bool in_segment_ = false;
  bool has_measurements_ = false;
};

/// Degrees to a hundredth of a millimetre.
inline constexpr int kDegreeDecimals = 10;

}  // namespace navmend::io::text
