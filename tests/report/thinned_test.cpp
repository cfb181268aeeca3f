#include "report/thinned.hpp"

#include <gmock/gmock.h>

namespace navmend::report {
namespace {

TEST(Thinned, SpreadsItsItemsEvenly) {
  Thinned<int> kept(4);
  for (int i = 0; i < 20; ++i) kept.add([i] { return i; });
  EXPECT_THAT(kept.items(), testing::ElementsAre(0, 8, 16));
}

TEST(Thinned, KeepsThePreferredItemOfEachRun) {
  Thinned<int> kept(4, [](const int& a, const int& b) { return b > a; });
  for (int i = 0; i < 20; ++i) kept.add([i] { return i == 3 ? 99 : i; });
  EXPECT_THAT(kept.items(), testing::ElementsAre(99, 15, 19));
}

}  // namespace
}  // namespace navmend::report
