#include "navmend/jobs/check.hpp"
#include "navmend/jobs/convert.hpp"
#include "navmend/jobs/detail/command.hpp"
#include "navmend/jobs/eval_gnss.hpp"
#include "navmend/jobs/eval_scan.hpp"
#include "navmend/jobs/eval_track.hpp"
#include "navmend/jobs/forecast.hpp"
#include "navmend/jobs/live.hpp"
#include "navmend/jobs/repair.hpp"
#include "navmend/jobs/simulate.hpp"
#include "navmend/jobs/train_scan.hpp"
#include "navmend/jobs/train_track.hpp"
#include "navmend/jobs/watch.hpp"

namespace navmend::jobs {
namespace {

Command with_report(Command command) {
  command.has_report = true;
  return command;
}

}  // namespace

const std::vector<Command>& commands() {
  static const std::vector<Command> all = {
      with_report(check_command()),
      with_report(repair_command()),
      convert_command(),
      simulate_command(),
      train_scan_command(),
      train_track_command(),
      with_report(forecast_command()),
      with_report(watch_command()),
      with_report(eval_scan_command()),
      with_report(eval_gnss_command()),
      with_report(eval_track_command()),
      live_command(),
  };
  return all;
}

}  // namespace navmend::jobs
