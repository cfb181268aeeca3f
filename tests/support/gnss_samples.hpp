#pragma once

#include "navmend/data/sample.hpp"
#include "support/gnss_drive.hpp"

namespace navmend::test {

inline StreamPtr plain(Kind kind) { return std::make_shared<Stream>(plain_stream(kind)); }

/// A recorded drive as a log.
inline std::vector<Sample> samples_of(const Drive& drive) {
  const std::array streams = {plain(Kind::kFix), plain(Kind::kImu), plain(Kind::kOdometry)};
  std::vector<Sample> samples;
  for (const Drive::Reading& reading : drive.readings) {
    Sample& sample = samples.emplace_back();
    sample.stream = streams[reading.index()];
    std::visit([&](const auto& value) { sample.value = value; }, reading);
    sample.log_time = sample.time();
  }
  return samples;
}

}  // namespace navmend::test
