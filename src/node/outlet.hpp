#pragma once

#include <string>

#include "navmend/node/plan.hpp"

namespace navmend::node {

/// Publishes the samples of one of the topics that navmend adds. Use from one thread at a time.
class Outlet {
 public:
  /// The topic is named as in a repaired bag, unless that name is remapped in its turn.
  Outlet(Transport& transport, const Topic& source, Role role,
         EstimatesAs estimates_as = EstimatesAs::kMarked)
      : ros_(transport.ros()),
        estimates_as_(estimates_as),
        type_(*(role == Role::kBridged ? io::ros_type_of(Fix()) : io::ros_type_of(Scan()))),
        publish_(transport.advertise(transport.resolve(source.name + std::string(suffix_of(role))),
                                     io::topic_type(type_, ros_))) {}

  /// A sample that still has its raw bytes goes out unchanged.
  void send(const Sample& sample) {
    if (!sample.raw) type_.encode(sample, ros_, estimates_as_, bytes_);
    publish_(sample.raw ? *sample.raw : bytes_);
  }

 private:
  io::Ros ros_;
  EstimatesAs estimates_as_;
  const io::RosType& type_;
  Transport::Publish publish_;
  std::string bytes_;
};

}  // namespace navmend::node
