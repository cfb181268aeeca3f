// Whole outputs of small seeded drives, held against those in stored/. The run through files
// defines each stored file, and the node must then give the same as the causal run.
#include <algorithm>
#include <cstring>

#include "navmend/io/log.hpp"
#include "navmend/jobs/node.hpp"
#include "replay/stored.hpp"
#include "replay/transcript.hpp"
#include "support/memory_transport.hpp"
#include "support/program.hpp"

namespace navmend::test {
namespace {

class Replay : public testing::Test {
 protected:
  void run(const std::string& words) {
    const Outcome outcome = shell(scratch, "navmend " + words);
    ASSERT_EQ(outcome.status, 0) << words << "\n" << outcome.err;
  }

  Topics topics_of(const std::string& bag) {
    Topics topics;
    io::Log({scratch / bag}, {}, silent_monitor()).read("", {}, [&](Sample&& sample) {
      if (sample.raw) topics[sample.stream->name].push_back(*sample.raw);
    });
    return topics;
  }

  /// Repairs run.mcap, which must come through unchanged.
  Topics repaired(const std::string& flags) {
    run("repair run.mcap -o out.mcap " + flags);
    Topics topics = topics_of("out.mcap");
    for (const auto& [name, messages] : topics_of("run.mcap")) {
      EXPECT_TRUE(topics[name] == messages) << name;
    }
    return topics;
  }

  /// Plays run.mcap to a node with these further lines in its config.
  report::Json play(const std::string& config) {
    Settings settings;
    jobs::load_config(
        scratch.write("node.yaml", config + "\nuse_sim_time: true\nscan_queue: 10000\n"), settings);
    auto options = settings.read<node::NodeOptions>();
    settings.read_sections(options);
    const io::Log log({scratch / "run.mcap"}, {}, silent_monitor());
    graph.on_spin = [&] {
      log.read("", {}, [&](Sample&& sample) { graph.play(sample); });
      return false;
    };
    return jobs::run_node(graph, {}, options).data;
  }

  Scratch scratch;
  MemoryTransport graph;
};

TEST_F(Replay, Scans) {
  run("simulate -o run.mcap --duration 16 --rate 4 --beams 120 --people 3 --seed 3");
  run("check run.mcap --save-config robot.yaml");
  const std::vector<std::string> recorded = topics_of("run.mcap")["/scan"];
  store_or_expect("scans-offline.txt", scan_transcript(recorded, repaired("")));
  store_or_expect("scans-causal.txt",
                  scan_transcript(recorded, repaired("--causal --config robot.yaml")));

  play(scratch.read("robot.yaml"));
  Topics live;
  for (const char* topic : {"/scan_masked", "/scan_filled", "/scan_bound"}) {
    live[topic] = graph.published(topic);
  }
  expect_stored("scans-causal.txt", scan_transcript(recorded, live));
}

TEST_F(Replay, FixesWithWheelsAndAnImu) {
  run("simulate -o run.mcap --duration 90 --rate 1 --beams 36 --occluders none --seed 2 "
      "--set fix_rate=2 --set outage=6 --set outage_every=20");
  store_or_expect("fixes-offline.txt", fix_transcript(repaired("")["/fix_bridged"]));
  store_or_expect("fixes-causal.txt", fix_transcript(repaired("--causal")["/fix_bridged"]));

  play("");
  expect_stored("fixes-causal.txt", fix_transcript(graph.published("/fix_bridged")));
}

/// The x and y of the last pose of a nav_msgs/Path, whose CDR ends with seven doubles.
std::array<double, 2> end_of_path(const std::string& bytes) {
  std::array<double, 2> xy_m{};
  std::memcpy(xy_m.data(), &bytes.at(bytes.size() - 7 * sizeof(double)), sizeof xy_m);
  return xy_m;
}

TEST_F(Replay, Poses) {
  run("simulate -o run.mcap --duration 15 --rate 1 --beams 36 --occluders none --seed 2 "
      "--set jump_every=6");
  const std::string track = " run.mcap --stream /pose --rate 20 --horizon 2";
  run("forecast -o ahead.csv" + track);
  run("watch -o alarms.csv" + track);
  const std::string ahead = table_transcript(scratch.read("ahead.csv"));
  const std::string alarms = table_transcript(scratch.read("alarms.csv"));
  store_or_expect("forecasts.txt", ahead);
  store_or_expect("alarms.txt", alarms);

  const report::Json summary = play("rate: 20\nhorizon: 2");
  EXPECT_EQ(summary["/pose"]["alarms"], std::count(alarms.begin(), alarms.end(), '\n') - 1);
  const std::vector<std::string> paths = graph.published("/pose_forecast");
  const std::vector<std::string_view> rows = split(trim(ahead), '\n');
  ASSERT_EQ(1 + 2 * paths.size(), rows.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const std::vector<std::string_view> row = split(rows[2 + 2 * i], ' ');
    const auto [x_m, y_m] = end_of_path(paths[i]);
    ASSERT_TRUE(is_same_cell(row[2], std::to_string(x_m)) &&
                is_same_cell(row[3], std::to_string(y_m)))
        << rows[2 + 2 * i] << " against " << x_m << " " << y_m;
  }
}

}  // namespace
}  // namespace navmend::test
