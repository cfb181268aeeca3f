#include "support/program.hpp"

namespace navmend {
namespace {

TEST(JobFiles, CommandsWhoseClockLeapsAreReplayedOnlyForAGivenTime) {
  const test::Scratch scratch;
  scratch.write("told.csv",
                "time_s,wheel_speed_mps,yaw_rate_radps\n0,0.5,0\n1,0.5,0\n2,0.5,0\n"
                "7202,0,0\n7203,0,0\n7204,0,0\n");
  const std::string replay = "navmend simulate -o out.tum --commands told.csv --initial-pose 2,7,0";
  const test::Outcome refused = test::shell(scratch, replay);
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, testing::HasSubstr("told.csv: has a pause of 2 h"));
  EXPECT_THAT(test::shell(scratch, replay + " --duration 4").out,
              testing::HasSubstr("Drove 2.0 m"));
}

}  // namespace
}  // namespace navmend
