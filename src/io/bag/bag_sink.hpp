#pragma once

#include <memory>

#include "io/bag/topic_writer.hpp"
#include "navmend/data/sink.hpp"

namespace navmend::io::bag {

/// Writes every stream as a topic. What a ROS message has no field for, such as a scan's bounds or
/// its pose, gets a topic beside it.
std::unique_ptr<Sink> bag_sink(std::unique_ptr<Writer> writer, Target target);

}  // namespace navmend::io::bag
