#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "node/channel.hpp"
#include "node/outlet.hpp"
#include "node/sector_watch.hpp"

namespace navmend::node {

/// Publishes a scanner's TOPIC_masked at once, and TOPIC_bound and TOPIC_filled from its lane. It
/// guards the saved sectors, or proposes some if there are none.
class ScanChannel final : public Channel {
 public:
  ScanChannel(Transport& transport, const Topic& topic);

  void take_at_once(const Sample& sample, Steady::time_point received) override;
  void report(Time now, io::Diagnostic& status) const override;

  /// While the lane rests.
  [[nodiscard]] const engine::ScanStage& stage() const {
    return *engine_->scan_stages().at(topic().name);
  }

 private:
  void start() override;
  void push(Sample&& sample, Steady::time_point received) override;
  void publish_filled(const Sample& filled);
  void report_sectors(io::Diagnostic& status) const;

  const std::optional<Sectors>& saved_;

  // The receiving thread's.
  Outlet masked_;
  Latencies masked_latencies_;

  // The lane's.
  Outlet bound_;
  Outlet filled_;
  std::unique_ptr<engine::Engine> engine_;
  std::optional<SectorGuard> guard_;
  std::optional<SectorProposer> proposer_;
  Steady::time_point received_;

  mutable std::mutex mutex_;  ///< For what the lane tells report().
  Latencies filled_latencies_;
  BeamFan fan_;  ///< Of the latest scan, like the next two.
  std::size_t blind_beams_ = 0;
  std::size_t estimated_beams_ = 0;
  Sectors seeing_;
  engine::ScanFindings proposal_;
};

}  // namespace navmend::node
