#include "io/text/carmen_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "io/table/rows.hpp"
#include "io/text/bad_rows.hpp"
#include "io/text/number_text.hpp"
#include "io/text/time_text.hpp"
#include "navmend/base/detail/text.hpp"

namespace navmend::io::text {
namespace {

/// How a line holds a scan. A log may hold one scanner's in several ways; the last is the fullest.
enum class LaserForm : std::uint8_t { kRaw, kOld, kRobot };

struct LaserLine {
  std::string_view name;
  int scanner;
  LaserForm form;
};

constexpr LaserLine kLaserLines[] = {
    {"FLASER", 0, LaserForm::kOld},        {"RLASER", 1, LaserForm::kOld},
    {"ROBOTLASER1", 0, LaserForm::kRobot}, {"ROBOTLASER2", 1, LaserForm::kRobot},
    {"RAWLASER1", 0, LaserForm::kRaw},     {"RAWLASER2", 1, LaserForm::kRaw},
    {"RAWLASER3", 2, LaserForm::kRaw},     {"RAWLASER4", 3, LaserForm::kRaw}};
constexpr std::array<std::string_view, 4> kScannerNames = {"/scan", "/rear_scan", "/scan3",
                                                           "/scan4"};

/// A SICK LMS reaches 80 m, and reports a little more for no return.
constexpr double kOldLaserReachM = 80.99;
constexpr int kLinesSurveyed = 2000;

const LaserLine* laser_line(std::string_view name) {
  const auto* found = std::find_if(std::begin(kLaserLines), std::end(kLaserLines),
                                   [name](const LaserLine& line) { return line.name == name; });
  return found == std::end(kLaserLines) ? nullptr : found;
}

std::string_view first_word(std::string_view line) {
  line = trim(line);
  return line.substr(0, line.find_first_of(" \t"));
}

class CarmenSource final : public Source {
 public:
  explicit CarmenSource(const Input& input) : file_(input), bad_rows_(file_) {
    TextFile head(input);
    while (const std::optional<std::string_view> line = head.next_line()) {
      if (const LaserLine* laser = laser_line(first_word(*line))) {
        forms_[laser->scanner] = std::max(forms_[laser->scanner], laser->form);
      }
      if (head.line_number() == kLinesSurveyed) break;
    }
  }

  std::optional<Sample> next() override {
    while (const std::optional<std::string_view> line = file_.next_line()) {
      try {
        if (std::optional<Sample> sample = read(*line)) return sample;
      } catch (const InputError& error) {
        bad_rows_.refuse(error, /*may_be_cut=*/!streams_.empty());
      }
    }
    bad_rows_.report();
    return std::nullopt;
  }

  [[nodiscard]] std::vector<StreamPtr> streams() const override {
    std::vector<StreamPtr> all;
    all.reserve(streams_.size());
    for (const auto& entry : streams_) all.push_back(entry.second);
    return all;
  }

  [[nodiscard]] double progress() const override { return file_.progress(); }

 private:
  [[noreturn]] void refuse(const std::string& what) const {
    throw InputError(file_.place(), what, "repair the line, or pass --skip-bad-rows");
  }

  [[nodiscard]] std::string_view cell(std::size_t index) const {
    if (index >= cells_->size())
      refuse(fmt::format("this {} line ends too early", cells_->front()));
    return (*cells_)[index];
  }

  [[nodiscard]] double number(std::size_t index) const {
    const std::optional<double> value = parse_cell(cell(index), '.');
    if (!value) refuse(fmt::format("{} is not a number", excerpt(cell(index))));
    return *value;
  }

  [[nodiscard]] double finite(std::size_t index) const {
    if (!(std::abs(number(index)) < 1e12))
      refuse(fmt::format("{} is out of range", excerpt(cell(index))));
    return number(index);
  }

  [[nodiscard]] std::size_t count(std::size_t index) const {
    const double value = number(index);
    if (!(value >= 0 && value <= kMaxBeams)) {
      refuse(fmt::format("{} is no count of up to {} beams", excerpt(cell(index)), kMaxBeams));
    }
    return static_cast<std::size_t>(value);
  }

  [[nodiscard]] Pose2 pose(std::size_t index) const {
    return {finite(index), finite(index + 1), finite(index + 2)};
  }

  /// A line ends in its time, a host's name and the logger's time, at `earliest` or later.
  [[nodiscard]] Time stamp(std::size_t earliest) const {
    const bool has_host = cells_->size() != earliest + 1 || file_.line_is_open();
    const std::size_t index = has_host ? std::max(earliest + 3, cells_->size()) - 3 : earliest;
    if (has_host && parse_number(cell(index + 1)) && parse_number(cell(index + 2)) != 0.0) {
      refuse(fmt::format("this {} line does not end in a time, a host and a time", cell(0)));
    }
    const std::optional<Time> time = parse_time(cell(index));
    if (!time) refuse(fmt::format("{} cannot be read as a time", excerpt(cell(index))));
    return *time;
  }

  /// Takes the count at `index`, and the ranges after it. Returns the index after those.
  std::size_t read_ranges(std::size_t index, double reach_m, Scan& scan) const {
    scan.ranges_m.resize(count(index++));
    for (float& range_m : scan.ranges_m) {
      const double value_m = number(index++);
      range_m = reach_m > 0 && value_m >= reach_m ? kInff : static_cast<float>(value_m);
    }
    return index;
  }

  /// The old form has no angles. Its scanners sweep half a turn unless a PARAM line says otherwise,
  /// and an even count means that the last beam was dropped.
  [[nodiscard]] Scan old_scan(int scanner) const {
    Scan scan;
    const std::size_t end = read_ranges(1, kOldLaserReachM, scan);
    scan.first_angle_rad = -sweeps_rad_[scanner] / 2;
    scan.angle_step_rad =
        sweeps_rad_[scanner] / static_cast<double>(std::max<std::size_t>(scan.size() / 2 * 2, 1));
    scan.odom_from_scanner = pose(end);
    scan.time = stamp(end + 6);
    return scan;
  }

  [[nodiscard]] Scan new_scan(LaserForm form) const {
    Scan scan;
    scan.first_angle_rad = finite(2);
    scan.angle_step_rad = finite(4);
    std::size_t end = read_ranges(8, number(5), scan);
    const std::size_t remissions = count(end++);
    for (std::size_t i = 0; remissions == scan.size() && i < remissions; ++i) {
      scan.intensities.push_back(static_cast<float>(number(end + i)));
    }
    end += remissions;
    if (form == LaserForm::kRobot) scan.odom_from_scanner = pose(end);
    scan.time = stamp(end + (form == LaserForm::kRobot ? 8 : 0));
    return scan;
  }

  void read_parameter(std::string_view name, double value) {
    if (!(value > 0 && value <= 360)) return;
    const double sweep_rad = value > 2 * kPi + 0.01 ? radians(value) : value;
    if (name == "laser_front_laser_fov") sweeps_rad_[0] = sweep_rad;
    if (name == "laser_rear_laser_fov") sweeps_rad_[1] = sweep_rad;
  }

  template <class Value>
  Sample on_stream(Kind kind, std::string_view name, Value value) {
    StreamPtr& stream = streams_[name];
    if (!stream) {
      Stream made = plain_stream(kind, file_.input().name);
      made.name = name;
      stream = std::make_shared<Stream>(std::move(made));
    }
    return sample_of(stream, std::move(value));
  }

  std::optional<Sample> read(std::string_view line) {
    const std::string_view name = first_word(line);
    const LaserLine* laser = laser_line(name);
    if (laser != nullptr && laser->form < forms_[laser->scanner]) return std::nullopt;
    cells_ = &splitter_.split(line, file_);
    if (laser != nullptr) {
      return on_stream(
          Kind::kScan, kScannerNames[laser->scanner],
          laser->form == LaserForm::kOld ? old_scan(laser->scanner) : new_scan(laser->form));
    }
    if (name == "ODOM") {
      return on_stream(Kind::kOdometry, "/odom",
                       Odometry{stamp(7), finite(4), finite(5), finite(1), finite(2), finite(3)});
    }
    if (name == "TRUEPOS") {
      return on_stream(Kind::kPose, "/true_pose",
                       Pose{stamp(7), finite(1), finite(2), kNaN, finite(3)});
    }
    if (name == "PARAM" && cells_->size() > 2)
      read_parameter(cell(1), parse_number(cell(2)).value_or(0));
    return std::nullopt;
  }

  TextFile file_;
  BadRows bad_rows_;
  CellSplitter splitter_{' '};
  const Cells* cells_ = nullptr;
  std::array<LaserForm, kScannerNames.size()> forms_{};
  std::array<double, 2> sweeps_rad_ = {kPi, kPi};
  std::map<std::string_view, StreamPtr> streams_;
};

}  // namespace

bool looks_like_carmen(std::string_view head) {
  for (std::size_t at = 0, end = 0; at < head.size(); at = end + 1) {
    end = at;
    while (end < head.size() && head[end] != '\r' && head[end] != '\n') ++end;
    if (is_digit(head[at])) continue;  // Spares the rows of a table a closer look.
    const std::string_view line = trim(head.substr(at, end - at));
    const std::string_view name = first_word(line);
    if (starts_with(line, "# CARMEN Logfile")) return true;
    if ((name == "ODOM" || laser_line(name) != nullptr) &&
        parse_number(first_word(line.substr(name.size())))) {
      return true;
    }
  }
  return false;
}

std::unique_ptr<Source> open_carmen(const Input& input) {
  return std::make_unique<CarmenSource>(input);
}

}  // namespace navmend::io::text
