#include "node/channel.hpp"

#include <utility>

namespace navmend::node {

void Channel::work(Delivery&& delivery) {
  if (std::exchange(era_, std::nullopt) != delivery.era) {
    start();
    static_tf_ = nullptr;
  }
  const Time now = delivery.sample.log_time;
  if (delivery.static_tf != static_tf_) {
    static_tf_ = delivery.static_tf;
    Sample links = *static_tf_;
    links.log_time = now;
    push(std::move(links), delivery.received);
  }
  if (delivery.sample.stream) {
    push(std::move(delivery.sample), delivery.received);
  } else {
    advance_to(now);
  }
  era_ = delivery.era;
}

std::unique_ptr<engine::Engine> Channel::make_engine(engine::Emit emit) const {
  engine::EngineOptions options;
  options.defaults = topic_.options.repair;
  options.causal = true;
  auto made = std::make_unique<engine::Engine>(std::move(options), std::move(emit));
  Stream stream = plain_stream(topic_.kind);
  stream.name = topic_.name;
  made->declare(std::make_shared<Stream>(std::move(stream)));
  return made;
}

}  // namespace navmend::node
