#include <gmock/gmock.h>

#include "navmend/report/summary.hpp"
#include "support/program.hpp"

namespace navmend::test {
namespace {

TEST(FixScans, ScansBridgeATableOfFixesThoughTheyAreNotRepaired) {
  const Scratch scratch;
  const auto run = [&](const std::string& words) {
    const Outcome outcome = shell(scratch, "navmend " + words);
    EXPECT_EQ(outcome.status, 0) << words << "\n" << outcome.err;
    return outcome.out;
  };
  run("simulate -o run.mcap --duration 120 --rate 5 --beams 180 --set fix_noise=0.02");
  run("convert run.mcap --stream /fix -o fixes.csv");
  run("convert run.mcap --stream /scan -o scans.csv");

  const report::Json summary =
      report::Json::parse(run("repair fixes.csv scans.csv --stream /fix -o out.csv --json"));
  EXPECT_EQ(summary["aids"]["scanner"], "/scan");
  const report::Json& gain = summary["streams"].at(0)["aid_gains"].at(0);
  EXPECT_EQ(gain["aids"], report::Json::array({"scanner"}));
  EXPECT_LT(10 * gain["error_m"].get<double>(), gain["unaided_error_m"].get<double>());
  EXPECT_THAT(run("eval gnss fixes.csv scans.csv --gaps 10"),
              testing::HasSubstr("auto with sensors"));
}

}  // namespace
}  // namespace navmend::test
