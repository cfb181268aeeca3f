#include "navmend/base/detail/output_file.hpp"

#include <cmath>

#include "navmend/base/detail/random.hpp"
#include "support/scratch.hpp"

namespace navmend {
namespace {

TEST(OutputFile, HasNoNameUntilItIsCommitted) {
  const test::Scratch scratch;
  OutputFile file(scratch / "out");
  file.write("head" + std::string(1 << 20, 'x'));
  file.overwrite(0, "HE");
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
  file.commit();
  EXPECT_EQ(scratch.read("out"), "HEad" + std::string(1 << 20, 'x'));
  EXPECT_THAT(scratch.names(), testing::ElementsAre("out"));
}

TEST(OutputFile, LeavesTheEarlierFileIfItIsAbandoned) {
  const test::Scratch scratch;
  OutputFile(scratch.write("out", "earlier")).write(std::string(1 << 20, 'x'));
  EXPECT_EQ(scratch.read("out"), "earlier");
  EXPECT_THAT(scratch.names(), testing::ElementsAre("out"));
}

TEST(OutputFile, WritesThroughALinkAndKeepsAPrivateFilePrivate) {
  namespace fs = std::filesystem;
  const test::Scratch scratch;
  const fs::perms only_mine = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(scratch.write("real", "earlier"), only_mine);
  fs::create_symlink("real", scratch / "link");
  write_file(scratch / "link", "later");
  EXPECT_EQ(scratch.read("real"), "later");
  EXPECT_TRUE(fs::is_symlink(scratch / "link"));
  EXPECT_EQ(fs::status(scratch / "real").permissions(), only_mine);
}

TEST(OutputFile, NamesTheFileAndTheCauseOfAFailure) {
  const test::Scratch scratch;
  EXPECT_THAT(test::error_of<OutputError>([&] { write_file(scratch / "absent/out", "x"); }),
              testing::HasSubstr("absent/out: cannot be written: No such file"));
  EXPECT_THAT(test::error_of<OutputError>([] { write_file("/dev/full", "x"); }),
              testing::HasSubstr("No space left"));
}

TEST(Random, RepeatsForASeedAndDiffersBetweenStreams) {
  EXPECT_EQ(Random(7, 1).bits(), Random(7, 1).bits());
  EXPECT_NE(Random(7, 1).bits(), Random(7, 2).bits());
  EXPECT_NE(Random(7, 1).bits(), Random(8, 0).bits());
}

TEST(Random, DrawsNormalDeviates) {
  Random random(1);
  int within_one_deviation = 0;
  for (int i = 0; i < 20000; ++i) within_one_deviation += std::abs(random.normal(5, 2) - 5) < 2;
  EXPECT_NEAR(within_one_deviation / 20000.0, 0.6827, 0.01);
}

}  // namespace
}  // namespace navmend
