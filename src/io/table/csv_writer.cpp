#include "io/table/csv_writer.hpp"

#include <bitset>
#include <map>

#include "io/table/csv_scans.hpp"
#include "io/table/reader.hpp"
#include "io/table/vocabulary.hpp"

namespace navmend::io::text {
namespace {

using FieldSet = std::bitset<static_cast<int>(Field::kCount)>;

/// Whether a column is written though no sample has a value for it.
enum class Shown : std::uint8_t { kIfUsed, kOnceRepaired, kAlways };

double count_or_nan(int count) { return count < 0 ? kNaN : count; }

/// Calls `cell(field, value, shown)` for each column that a value's kind can have, in their order.
template <class Cell>
void for_each_cell(const Sample::Value& value, Cell cell) {
  constexpr Shown kIfUsed = Shown::kIfUsed;
  const auto planar = [&](double x_m, double y_m, double yaw_rad) {
    cell(Field::kX, x_m, kIfUsed);
    cell(Field::kY, y_m, kIfUsed);
    cell(Field::kYaw, yaw_rad, kIfUsed);
  };
  const auto axes = [&](Field x, const std::array<float, 3>& reading, Shown shown) {
    for (int axis = 0; axis < 3; ++axis) {
      cell(after(x, axis), reading[axis], shown);
    }
  };
  if (const auto* scan = std::get_if<Scan>(&value)) {
    const Pose2 pose = scan->odom_from_scanner.value_or(Pose2{kNaN, kNaN, kNaN});
    planar(pose.x_m, pose.y_m, pose.yaw_rad);
  } else if (const auto* fix = std::get_if<Fix>(&value)) {
    const bool is_placed = fix->origin != Origin::kMissing;
    cell(Field::kLat, is_placed ? fix->lat_deg : kNaN, Shown::kAlways);
    cell(Field::kLon, is_placed ? fix->lon_deg : kNaN, Shown::kAlways);
    cell(Field::kAlt, fix->alt_m, kIfUsed);
    cell(Field::kSpeed, fix->speed_mps, kIfUsed);
    cell(Field::kCourse, fix->course_deg, kIfUsed);
    cell(Field::kHdop, fix->hdop, kIfUsed);
    cell(Field::kSatellites, count_or_nan(fix->satellites), kIfUsed);
    cell(Field::kQuality, count_or_nan(fix->quality), kIfUsed);
    cell(Field::kGeoid, fix->geoid_separation_m, kIfUsed);
    cell(Field::kAccuracy, fix->accuracy_m, kIfUsed);
    cell(Field::kOrigin, to_string(fix->origin), Shown::kAlways);
    cell(Field::kMethod, to_string(fix->method), Shown::kOnceRepaired);
    cell(Field::kBound, fix->bound_m, Shown::kOnceRepaired);
    cell(Field::kSuspect, fix->suspect, Shown::kOnceRepaired);
  } else if (const auto* imu = std::get_if<Imu>(&value)) {
    axes(Field::kGyroX, imu->gyro_radps, Shown::kAlways);
    axes(Field::kAccelX, imu->accel_mps2, kIfUsed);
    axes(Field::kMagX, imu->mag_ut, kIfUsed);
  } else if (const auto* odometry = std::get_if<Odometry>(&value)) {
    cell(Field::kWheelSpeed, odometry->wheel_speed_mps, Shown::kAlways);
    cell(Field::kYawRate, odometry->yaw_rate_radps, kIfUsed);
    planar(odometry->x_m, odometry->y_m, odometry->yaw_rad);
  } else if (const auto* pose = std::get_if<Pose>(&value)) {
    cell(Field::kX, pose->x_m, Shown::kAlways);
    cell(Field::kY, pose->y_m, Shown::kAlways);
    cell(Field::kZ, pose->z_m, kIfUsed);
    cell(Field::kYaw, pose->yaw_rad, kIfUsed);
    cell(Field::kPitch, pose->pitch_rad, kIfUsed);
    cell(Field::kRoll, pose->roll_rad, kIfUsed);
  }
}

bool is_used(double value) { return !std::isnan(value); }
bool is_used(bool value) { return value; }
bool is_used(std::string_view value) { return !value.empty(); }

void put_cell(CsvRow& row, double value) { row.number(value); }
void put_cell(CsvRow& row, float value) { row.number(value); }
void put_cell(CsvRow& row, bool value) { row.verbatim(value ? "1" : "0"); }
void put_cell(CsvRow& row, std::string_view value) { row.verbatim(value); }

class CsvSink final : public Sink {
 public:
  explicit CsvSink(const std::filesystem::path& path) : file_(path) {}

  void preview(const Sample& sample) override {
    if (sample.stream->kind != Kind::kOther) previews_[sample.stream->name].add(sample);
  }

  void write(const Sample& sample) override {
    if (sample.get<std::monostate>() != nullptr) return;
    if (table_ == nullptr) write_header(sample);
    row_.time(sample.time());
    for_each_cell(sample.value, [&](Field field, auto value, Shown /*shown*/) {
      if (table_->fields[static_cast<int>(field)]) put_cell(row_, value);
    });
    if (const Scan* scan = sample.get<Scan>()) table_->beams.write(*scan, row_);
    if (no_further_cells_) row_.verbatim(sample.raw ? *sample.raw : *no_further_cells_);
    row_.end(file_);
  }

  void commit() override { file_.commit(); }

 private:
  struct Table {
    FieldSet fields;
    ScanColumns beams;

    void add(const Sample& sample) {
      for_each_cell(sample.value, [&](Field field, auto value, Shown /*shown*/) {
        if (is_used(value)) fields.set(static_cast<int>(field));
      });
      if (const Scan* scan = sample.get<Scan>()) beams.preview(*scan);
    }
  };

  void write_header(const Sample& first) {
    const Stream& stream = *first.stream;
    const auto [entry, is_unseen] =
        previews_.try_emplace(stream.made_from ? stream.made_from->name : stream.name);
    table_ = &entry->second;
    if (is_unseen) table_->add(first);

    row_.verbatim(name_of(Field::kTime));
    const Shown least = stream.role == Role::kBridged ? Shown::kOnceRepaired : Shown::kAlways;
    for_each_cell(first.value, [&](Field field, auto /*value*/, Shown shown) {
      if (shown >= least) table_->fields.set(static_cast<int>(field));
      if (table_->fields[static_cast<int>(field)]) row_.verbatim(name_of(field));
    });
    if (first.get<Scan>() != nullptr) {
      table_->beams.write_header(stream.role == Role::kFilled ? stream.blind : Sectors{}, row_);
    }
    const auto further = stream.encoding.details.find(kFurtherColumnCount);
    if (stream.encoding.syntax == Encoding::Syntax::kCsv &&
        further != stream.encoding.details.end()) {
      row_.verbatim(stream.encoding.definition);
      no_further_cells_ = std::string(std::stoul(further->second) - 1, ',');
    }
    row_.end(file_);
  }

  TextOutput file_;
  std::map<std::string, Table> previews_;
  Table* table_ = nullptr;                       ///< The one being written.
  std::optional<std::string> no_further_cells_;  ///< For an added row, if there are such columns.
  CsvRow row_;
};

}  // namespace

std::unique_ptr<Sink> create_csv(const std::filesystem::path& path, const WriteOptions& /*options*/,
                                 Monitor& /*monitor*/) {
  return std::make_unique<CsvSink>(path);
}

}  // namespace navmend::io::text
