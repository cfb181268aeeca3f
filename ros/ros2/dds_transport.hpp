#pragma once

#include <memory>

#include "navmend/base/monitor.hpp"
#include "navmend/node/transport.hpp"
#include "ros_arguments.hpp"

namespace navmend::ros2 {

/// Joins the ROS 2 graph that ROS_DOMAIN_ID names. It stays on this computer if ROS_LOCALHOST_ONLY
/// or ROS_AUTOMATIC_DISCOVERY_RANGE says so, and reads CYCLONEDDS_URI. Throws Error.
std::unique_ptr<node::Transport> connect(const RosArguments& arguments, Monitor& monitor);

}  // namespace navmend::ros2
