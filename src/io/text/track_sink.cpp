#include "io/text/track_sink.hpp"

#include "navmend/base/detail/text.hpp"
#include "navmend/base/error.hpp"

namespace navmend::io::text {
namespace {

constexpr std::size_t kPointsPerPiece = 10'000;

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {  // XML cannot hold control characters at all.
    switch (c) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      default:
        escaped += c;
    }
  }
  return escaped;
}

}  // namespace

TrackSink::TrackSink(const std::filesystem::path& path)
    : file_(path), estimates_(nullptr, [](std::FILE* file) { return std::fclose(file); }) {}

void TrackSink::write(const Sample& sample) {
  const Fix* fix = sample.get<Fix>();
  if (fix == nullptr) return;
  if (name_.empty()) {
    name_ =
        xml_escaped((sample.stream->made_from ? sample.stream->made_from : sample.stream)->name);
  }
  if (!points_.empty() && points_.back().origin != fix->origin) write_points(true);
  if (fix->origin == Origin::kMissing || !fix->has_position()) return;
  if (points_.size() == kPointsPerPiece) write_points(false);
  points_.push_back(*fix);
}

void TrackSink::write_points(bool ends_segment) {
  const bool are_measured = points_.front().origin == Origin::kMeasured;
  xml_.clear();
  if (are_measured && !has_measurements_) {
    has_measurements_ = true;
    begin_file(xml_);
    begin_track(name_, Origin::kMeasured, xml_);
  }
  add_points(points_, !in_segment_, ends_segment, xml_);
  points_.clear();
  in_segment_ = !ends_segment;
  if (are_measured) return file_.write(xml_);
  if (!estimates_) estimates_.reset(std::tmpfile());
  if (!estimates_ || std::fwrite(xml_.data(), 1, xml_.size(), estimates_.get()) != xml_.size())
    fail();
}

void TrackSink::commit() {
  if (!points_.empty()) write_points(true);
  xml_.clear();
  has_measurements_ ? end_track(xml_) : begin_file(xml_);
  if (estimates_) {
    begin_track(name_ + " (estimated)", Origin::kEstimated, xml_);
    if (std::fseek(estimates_.get(), 0, SEEK_SET) != 0) fail();
    while (!xml_.empty()) {
      file_.write(xml_);
      xml_.resize(1 << 16);
      xml_.resize(std::fread(xml_.data(), 1, xml_.size(), estimates_.get()));
    }
    if (std::ferror(estimates_.get()) != 0) fail();
    end_track(xml_);
  }
  end_file(xml_);
  file_.write(xml_);
  file_.commit();
}

void TrackSink::fail() const {
  throw OutputError(file_.path(),
                    "its estimates cannot be kept in a temporary file: " + system_message());
}

}  // namespace navmend::io::text
