#pragma once

#include <dds/dds.h>

#include <string>

namespace navmend::ros2 {

/// Makes a topic without a key, of any DDS type, whose messages stay serialised. What dds_write()
/// and dds_take() call a sample is then a std::string of CDR with its prefix; the caller of
/// dds_take() supplies it. Returns a negative code on failure.
///
/// Like ROS 2's own binding to Cyclone DDS, it announces the type by its name alone.
dds_entity_t create_opaque_topic(dds_entity_t participant, const std::string& topic,
                                 const std::string& type);

}  // namespace navmend::ros2
