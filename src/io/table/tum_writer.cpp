#include "io/table/tum_writer.hpp"

#include "io/text/number_text.hpp"
#include "io/text/time_text.hpp"
#include "navmend/base/error.hpp"
#include "navmend/io/detail/text_output.hpp"

namespace navmend::io::text {
namespace {

class TumSink final : public Sink {
 public:
  explicit TumSink(const std::filesystem::path& path) : file_(path) {}

  void write(const Sample& sample) override {
    if (const auto* pose = sample.get<Pose>()) write_pose(*pose);
    if (const auto* wheels = sample.get<Odometry>()) {
      write_pose({wheels->time, wheels->x_m, wheels->y_m, kNaN, wheels->yaw_rad});
    }
  }

  void commit() override {
    if (file_.is_empty()) throw OutputError(file_.path(), "the stream has no positions to write");
    file_.commit();
  }

 private:
  void write_pose(const Pose& pose) {
    if (!std::isfinite(pose.x_m + pose.y_m)) return;
    line_ = file_.is_empty() ? "# timestamp tx ty tz qx qy qz qw\n" : "";
    append_seconds(line_, pose.time);
    const Transform transform = to_transform(pose);
    for (const double value : transform.translation_m) append_number(line_ += ' ', value);
    for (const double value : transform.rotation_xyzw) append_rounded(line_ += ' ', value, 12);
    file_.write(line_ += '\n');
  }

  TextOutput file_;
  std::string line_;
};

}  // namespace

std::unique_ptr<Sink> create_tum(const std::filesystem::path& path, const WriteOptions& /*options*/,
                                 Monitor& /*monitor*/) {
  return std::make_unique<TumSink>(path);
}

}  // namespace navmend::io::text
