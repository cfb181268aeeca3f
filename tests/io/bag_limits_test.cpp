#include <sys/resource.h>
#include <unistd.h>

#include "io/bag/backlog.hpp"
#include "io/bag/compression.hpp"
#include "io/bag/mcap.hpp"
#include "io/bag_support.hpp"
#include "navmend/base/detail/bytes.hpp"

namespace navmend::io::bag_test {
namespace {

/// Lets the process take only this much more memory. AddressSanitizer cannot work under a cap.
class BagMemoryCap {
 public:
  explicit BagMemoryCap([[maybe_unused]] std::size_t mib) {
    ::getrlimit(RLIMIT_AS, &before_);
#ifndef __SANITIZE_ADDRESS__
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit cap{pages * ::getpagesize() + (mib << 20), before_.rlim_max};
    ::setrlimit(RLIMIT_AS, &cap);
#endif
  }
  ~BagMemoryCap() { ::setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

std::string refusal_of(const Path& bag) {
  const BagMemoryCap cap(200);
  return test::error_of<InputError>([&] { read_bag(bag); });
}

/// zstd frames of `start` and then this many MiB of zeros.
std::string zeros_after(const std::string& start, int mib) {
  std::string all;
  std::string frame;
  bag::compress(Compression::kZstd, start, all);
  bag::compress(Compression::kZstd, std::string(1 << 20, '\0'), frame);
  for (int i = 0; i < mib; ++i) all += frame;
  return all;
}

std::string mcap_of_one_chunk(std::uint64_t stated_size, const std::string& packed) {
  std::string chunk;
  put(chunk, std::uint64_t{0}, std::uint64_t{0}, stated_size, 0U);
  put_sized(chunk, "zstd");
  put_sized<std::uint64_t>(chunk, packed);
  std::string file(bag::mcap::kMagic);
  put(file, bag::mcap::Op::kChunk);
  put_sized<std::uint64_t>(file, chunk);
  return file.append(bag::mcap::kMagic);
}

TEST(BagLimits, RefuseAChunkThatStatesAHugeSize) {
  const test::Scratch scratch;
  std::string file = mcap_of_one_chunk(std::uint64_t{1} << 40, zeros_after("", 1));
  file.erase(file.size() - bag::mcap::kMagic.size());
  EXPECT_THAT(refusal_of(scratch.write("a.mcap", file)), HasSubstr("at most 512 MiB"));
}

TEST(BagLimits, StopUnpackingAChunkAtTheSizeThatItStates) {
  const test::Scratch scratch;
  std::string file = mcap_of_one_chunk(1'000, zeros_after("", 4'000));
  std::string footer;
  put(footer, bag::mcap::Op::kFooter);
  put_sized<std::uint64_t>(footer, std::string(bag::mcap::kFooterContentBytes, '\0'));
  file.insert(file.size() - bag::mcap::kMagic.size(), footer);
  EXPECT_THAT(refusal_of(scratch.write("a.mcap", file)),
              HasSubstr("byte 8: is damaged: a chunk does not have the size that it states"));
}

TEST(BagLimits, RefuseAMessageThatUnpacksToGigabytes) {
  const test::Scratch scratch;
  const Sample bomb = raw_sample(blob_stream("/blob", "a.db3"), at(0), zeros_after("", 4'000));
  EXPECT_THAT(refusal_of(write_bag(scratch / "a.db3", {bomb})), HasSubstr("at most 512 MiB"));
}

TEST(BagLimits, RefuseAFileThatUnpacksToGigabytes) {
  const test::Scratch scratch;
  const std::string bomb = zeros_after(std::string(bag::mcap::kMagic), 50'000);
  EXPECT_THAT(refusal_of(scratch.write("a.mcap.zstd", bomb)), HasSubstr("1000 times its size"));
}

TEST(BagLimits, RefuseAScanOfTooManyBeams) {
  const test::Scratch scratch;
  const Scan scan = scan_at(0, std::vector<float>(kMaxBeams + 1, 1));
  write_bag(scratch / "a.bag", {sample_of(stream_of("/scan", Kind::kScan), scan)});
  EXPECT_THAT(refusal_of(scratch / "a.bag"),
              HasSubstr("a.bag, byte 4117: a scan of /scan has 100001 beams"));
}

TEST(BagLimits, AllocateNothingForACountThatAMessageOnlyClaims) {
  const BagMemoryCap cap(20);
  Sample sample;
  EXPECT_FALSE(
      rosmsg::find_ros_type("tf/tfMessage")->decode("\xFF\xFF\xFF\xFF", rosmsg::Ros::k1, sample));
}

TEST(BagLimits, StreamABagThatIsLargerThanTheMemory) {
  constexpr std::size_t kMessages = 60;
  for (const std::string name : kBagNames) {
    const test::Scratch scratch;
    const BagMemoryCap cap(30);
    Sample image = raw_sample(blob_stream("/camera", name), at(0), std::string(1 << 20, 'x'));
    write_bag(scratch / name, Samples(kMessages, image));
    std::size_t bytes = 0;
    Log({scratch / name}, {}, silent_monitor()).read("", {}, [&](Sample&& sample) {
      bytes += sample.raw->size();
    });
    EXPECT_EQ(bytes, kMessages << 20);
  }
}

TEST(BagLimits, KeepALongIndexOnDisk) {
  bag::Backlog backlog("a.mcap");
  std::string wanted;
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    backlog.add(std::string(400'001, letter));
    wanted.append(400'001, letter);
  }
  std::string replayed;
  backlog.replay([&](std::string_view piece) { replayed += piece; });
  EXPECT_TRUE(replayed == wanted);
}

}  // namespace
}  // namespace navmend::io::bag_test
