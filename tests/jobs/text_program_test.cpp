#include "support/program.hpp"

namespace navmend {
namespace {

TEST(TextProgram, FiltersStandardInputToStandardOutput) {
  const test::Scratch scratch;
  scratch.write("in.csv", "time_s,lat_deg,lon_deg\n1700000000.25,46.5,-7.25\n");
  EXPECT_EQ(
      test::shell(scratch,
                  "gzip <in.csv | navmend convert - --format gpx -o - | navmend convert - -o -")
          .out,
      "time_s,lat_deg,lon_deg,origin\n1700000000.25,46.5,-7.25,measured\n");
}

#ifndef __SANITIZE_ADDRESS__  // It reserves terabytes of addresses.
TEST(TextProgram, RefusesAnEndlessLineAndReadsALongLogUnderAMemoryCap) {
  const test::Scratch scratch;
  const std::string capped =
      " | gzip -1 >in.gz; ulimit -d 120000; navmend convert in.gz --threads 1 -o out.csv";
  EXPECT_THAT(test::shell(scratch, "head -c 150M /dev/zero | tr '\\0' 1" + capped).err,
              testing::HasSubstr("16 MiB"));
  const std::string points =
      "(echo '<gpx><trk>'; yes \"<trkpt lat='1' lon='2'><time>2024-01-01</time><desc>$(printf "
      "%01000d 0)</desc></trkpt>\" | head -n 140000)";
  EXPECT_EQ(test::shell(scratch, points + capped).status, 0);
}
#endif

}  // namespace
}  // namespace navmend
