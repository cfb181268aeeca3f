#include "navmend/report/fixes.hpp"

#include <gmock/gmock.h>

#include <algorithm>

namespace navmend::report {
namespace {

TEST(FixReport, ShowsTheLongestOutagesAndKeepsAllAsData) {
  engine::FixSummary repaired;
  repaired.first = time_from_seconds(1000);
  repaired.outage_count = 500;
  for (int i = 0; i < 500; ++i) {
    const double duration_s = i == 77 ? 42 : 1;
    repaired.outages.push_back({time_from_seconds(1000 + 100 * i), duration_s, true, 30, 12, 0,
                                FixMethod::kAuto, 24.6F, 31.5F, 80});
  }
  const Summary summary = summarize(repaired);
  EXPECT_LT(std::count(summary.text.begin(), summary.text.end(), '\n'), 25);
  EXPECT_THAT(summary.text,
              testing::ContainsRegex("7700.0 s +42.0 s +30 +12 +auto +24.6 m +31.5 m +80.0 m"));
  ASSERT_EQ(summary.data["outages"].size(), 500U);
  EXPECT_EQ(summary.data["outages"][77]["start_s"], 8700);
  EXPECT_EQ(summary.data["outages"][77]["bound_m"], 24.6);
}

}  // namespace
}  // namespace navmend::report
