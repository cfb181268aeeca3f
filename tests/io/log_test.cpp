#include "navmend/io/log.hpp"

#include "io/tf_poses.hpp"
#include "support/scratch.hpp"

namespace navmend::io {
namespace {

using testing::ElementsAre;

/// "NAME TIME" for each sample.
std::vector<std::string> merged_listing(const std::vector<std::filesystem::path>& paths) {
  std::vector<std::string> lines;
  Log(paths, {}, silent_monitor()).read("", {}, [&](Sample&& sample) {
    lines.push_back(sample.stream->name + " " +
                    std::to_string(std::lround(to_seconds(sample.time()))));
  });
  return lines;
}

std::string poses_at(int first_s, int second_s) {
  return "time_s,x_m,y_m\n" + std::to_string(first_s) + ",0,0\n" + std::to_string(second_s) +
         ",1,0\n";
}

class Replayed final : public Source {
 public:
  explicit Replayed(std::vector<TfLinks> messages) : messages_(std::move(messages)) {}

  std::optional<Sample> next() override {
    if (next_ == messages_.size()) return std::nullopt;
    const TfLinks& message = messages_[next_++];
    return Sample{stream_, message.links[0].time, message, "", "", nullptr};
  }
  [[nodiscard]] std::vector<StreamPtr> streams() const override { return {stream_}; }
  [[nodiscard]] double progress() const override { return 0; }

 private:
  std::vector<TfLinks> messages_;
  std::size_t next_ = 0;
  StreamPtr stream_ = std::make_shared<Stream>(plain_stream(Kind::kOther));
};

TEST(Log, JoinsFilesThatFollowEachOtherInWhateverOrderTheyAreNamed) {
  const test::Scratch scratch;
  EXPECT_THAT(merged_listing(
                  {scratch.write("b.csv", poses_at(3, 4)), scratch.write("a.csv", poses_at(1, 2))}),
              ElementsAre("/pose 1", "/pose 2", "/pose 3", "/pose 4"));
}

TEST(Log, KeepsFilesApartThatOverlapInTime) {
  const test::Scratch scratch;
  EXPECT_THAT(merged_listing({scratch.write("a.csv", poses_at(1, 3)),
                              scratch.write("robot 2.csv", poses_at(2, 4))}),
              ElementsAre("/pose 1", "/robot_2/pose 2", "/pose 3", "/robot_2/pose 4"));
}

TEST(Log, RefusesAFileThatIsNamedTwice) {
  const test::Scratch scratch;
  const std::filesystem::path file = scratch.write("a.csv", poses_at(1, 2));
  EXPECT_THROW(merged_listing({file, scratch / "./a.csv"}), UsageError);
}

TEST(Log, WarnsOnceOfWhatItLeavesOutHoweverOftenItIsRead) {
  const test::Scratch scratch;
  const std::string point = " lat='46' lon='7'><time>2024-01-01T08:00:00Z</time>";
  test::Warnings warnings;
  const Log log({scratch.write("a.gpx", "<gpx><wpt" + point + "</wpt><trk><trkseg><trkpt" + point +
                                            "</trkpt></trkseg></trk></gpx>")},
                {}, warnings);
  for (int pass = 0; pass < 2; ++pass) log.read("", {}, [](Sample&&) {});
  EXPECT_THAT(warnings.messages, ElementsAre(testing::HasSubstr("waypoints and route points: 1")));
}

TEST(TfPoses, ComposesAtThePaceOfTheNearestLinkAndInterpolatesTheOthers) {
  const auto moved = [](double time_s, const char* parent, const char* child, double x_m) {
    return TfLinks{{{time_from_seconds(time_s), parent, child, to_transform(Pose2{x_m})}}};
  };
  const auto source = with_tf_poses(
      std::make_unique<Replayed>(std::vector{
          moved(0, "odom", "base", 1), moved(0, "map", "odom", 10), moved(0.5, "odom", "base", 2),
          moved(1, "map", "odom", 20), moved(1, "odom", "base", 3)}),
      {"/tf:map:base"});
  std::map<std::string, std::vector<double>> x_m;
  while (const std::optional<Sample> sample = source->next()) {
    if (const Pose* pose = sample->get<Pose>()) x_m[sample->stream->name].push_back(pose->x_m);
  }
  EXPECT_THAT(x_m["/tf:map:base"], ElementsAre(11, 17, 23));
  EXPECT_THAT(x_m["/tf:map:odom"], ElementsAre(10, 20));
}

}  // namespace
}  // namespace navmend::io
