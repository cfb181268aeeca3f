#include "navmend/report/detail/charts.hpp"

#include <map>

#include "report/fix_chart.hpp"
#include "report/scan_chart.hpp"
#include "report/track_chart.hpp"

namespace navmend::report {
namespace {

constexpr std::size_t kMostOfAKind = 4;

template <class Value, class Chart>
void add_value(const Sample& sample, std::map<std::string, Chart>& charts) {
  const Value* value = sample.get<Value>();
  if (value == nullptr) return;
  const Stream& stream = sample.stream->made_from ? *sample.stream->made_from : *sample.stream;
  if (charts.size() < kMostOfAKind || charts.count(stream.name) > 0)
    charts[stream.name].add(*value);
}

template <class Chart>
Json data_of(const std::map<std::string, Chart>& charts) {
  Json all = Json::array();
  for (const auto& [name, chart] : charts) {
    all.push_back(chart.data(1 / static_cast<double>(charts.size())));
    all.back()["name"] = name;
  }
  return all;
}

}  // namespace

struct Charts::State {
  std::map<std::string, ScanChart> scans;
  std::map<std::string, FixChart> fixes;
  std::map<std::string, ImuChart> imus;
  std::optional<std::string> followed;
  TrackChart track;
};

Charts::Charts() : state_(std::make_unique<State>()) {}
Charts::~Charts() = default;

void Charts::add(const Sample& sample) {
  add_value<Scan>(sample, state_->scans);
  add_value<Fix>(sample, state_->fixes);
  add_value<Imu>(sample, state_->imus);
}

track::Listeners Charts::follow(const std::string& stream) {
  state_->followed = stream;
  state_->track = TrackChart();
  TrackChart* const chart = &state_->track;
  track::Listeners listeners;
  listeners.on_residual = [chart](Time time, double residual_m, double threshold_m) {
    chart->add_residual(time, residual_m, threshold_m);
  };
  return listeners;
}

void Charts::add_to_track(const Sample& sample) {
  if (const auto* forecast = sample.get<Forecast>()) state_->track.add(*forecast);
  if (const auto* alarm = sample.get<Alarm>()) state_->track.add(*alarm);
  if (sample.stream->name == state_->followed) state_->track.add(sample);
}

void Charts::drop(const std::string& stream) {
  state_->scans.erase(stream);
  state_->fixes.erase(stream);
  state_->imus.erase(stream);
}

Json Charts::data() const {
  Json charts = {{"scans", data_of(state_->scans)},
                 {"fixes", data_of(state_->fixes)},
                 {"imus", data_of(state_->imus)}};
  if (state_->followed) {
    charts["track"] = state_->track.data();
    charts["track"]["name"] = *state_->followed;
  }
  return charts;
}

}  // namespace navmend::report
