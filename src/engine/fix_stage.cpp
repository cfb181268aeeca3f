#include "navmend/engine/fix_stage.hpp"

namespace navmend::engine {

void describe(FixOptions& /*options*/, OptionTable& /*table*/) {}

FixStage::FixStage(const StreamPtr& stream, const FixOptions& /*options*/, bool /*causal*/,
                   Emit emit)
    : bridged_(added_stream(stream, Role::kBridged)), emit_(std::move(emit)) {}

void FixStage::push(const Sample& sample) {
  const Fix* fix = sample.get<Fix>();
  if (fix == nullptr || sample.stream->name != bridged_->made_from->name) return;
  if (fix->origin == Origin::kMeasured) ++summary_.measured;
  Sample bridged = sample;
  bridged.stream = bridged_;
  emit_(std::move(bridged));
}

}  // namespace navmend::engine
