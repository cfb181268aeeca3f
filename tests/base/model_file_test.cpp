#include "navmend/base/detail/model_file.hpp"

#include <gmock/gmock.h>

#include "navmend/base/detail/payload.hpp"
#include "support/scratch.hpp"

namespace navmend {
namespace {

using test::error_of;
using testing::HasSubstr;

std::string refusal_of_model(const std::string& bytes) {
  return error_of<InputError>([&] { parse_model(bytes, "a.model", "scan", 2); });
}

TEST(ModelFile, HasTheDocumentedBytes) {
  using std::string_literals::operator""s;
  const std::string bytes = to_bytes({"scan", 2, "abc"});
  EXPECT_EQ(bytes.substr(0, 28), "NAVMEND\n\4scan\2\0\0\0\3\0\0\0\0\0\0\0abc"s);
  EXPECT_EQ(bytes.substr(28), "\xB2\xB5\x53\x4E"s);
}

TEST(ModelFile, ReadsItsOwnAndOlderVersions) {
  const test::Scratch scratch;
  const ModelFile model = read_model(scratch.write("m", to_bytes({"scan", 1, "abc"})), "scan", 2);
  EXPECT_EQ(model.version, 1U);
  EXPECT_EQ(model.payload, "abc");
}

TEST(ModelFile, SaysThatACutFileIsCut) {
  const std::string bytes = to_bytes({"scan", 1, "some payload"});
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    EXPECT_THAT(refusal_of_model(bytes.substr(0, size)), HasSubstr("a.model: is cut short"));
  }
}

TEST(ModelFile, NoticesEveryFlippedBitAndAddedByte) {
  const std::string bytes = to_bytes({"scan", 1, "some payload"});
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    std::string damaged = bytes;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << bit % 8));
    EXPECT_THAT(refusal_of_model(damaged), HasSubstr("a.model: is ")) << bit;
  }
  EXPECT_THAT(refusal_of_model(bytes + "\n"), HasSubstr("is damaged"));
}

TEST(ModelFile, NamesWhatElseAFileIs) {
  EXPECT_THAT(refusal_of_model(""), HasSubstr("is not a navmend model"));
  EXPECT_THAT(refusal_of_model("time_s,0,1\n"), HasSubstr("is not a navmend model"));
  EXPECT_THAT(refusal_of_model(to_bytes({"track", 1, ""})),
              HasSubstr("is a track model, not a scan model"));
  EXPECT_THAT(refusal_of_model(to_bytes({"scan", 3, ""})),
              HasSubstr("has format version 3, and this navmend reads up to 2"));
  EXPECT_THAT(error_of<InputError>([] { read_model("absent.model", "scan", 1); }),
              HasSubstr("absent.model: cannot be read"));
}

TEST(Payload, KeepsNumbersAndNestedVectors) {
  using Nested = std::vector<std::vector<float>>;
  const Nested nested = {{1.5F, -2}, {}, {3}};
  std::string bytes;
  PayloadWriter writer(bytes);
  writer(true, std::int16_t{-2}, nested);
  EXPECT_EQ(bytes.substr(0, 4), "\1\xFE\xFF\3");

  const auto loaded = read_payload(bytes, "m", [](PayloadReader& archive) {
    std::tuple<bool, std::int16_t, Nested> fields;
    std::apply(archive, fields);
    return fields;
  });
  EXPECT_EQ(loaded, std::make_tuple(true, std::int16_t{-2}, nested));
}

TEST(Payload, RefusesALengthThatItsBytesCannotBack) {
  const auto read_floats = [](PayloadReader& archive) {
    std::vector<float> values;
    archive(values);
    return values;
  };
  for (const std::uint64_t length : {std::uint64_t{2}, std::uint64_t{1} << 62, ~std::uint64_t{0}}) {
    std::string bytes;
    PayloadWriter writer(bytes);
    writer(length, 1.0F);
    EXPECT_THAT(error_of<InputError>([&] { read_payload(bytes, "m", read_floats); }),
                HasSubstr("m: is not a valid model: it ends too early"));
  }
  EXPECT_THAT(error_of<InputError>([&] { read_payload(std::string(9, '\0'), "m", read_floats); }),
              HasSubstr("goes on past its end"));
}

}  // namespace
}  // namespace navmend
