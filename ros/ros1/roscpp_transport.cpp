#include "roscpp_transport.hpp"

#include <fmt/core.h>
#include <ros/callback_queue.h>
#include <ros/init.h>
#include <ros/names.h>
#include <ros/node_handle.h>
#include <ros/param.h>
#include <ros/this_node.h>

#include "navmend/base/error.hpp"

namespace navmend::ros1 {

/// A message of any type, left serialised.
struct Opaque {
  std::string bytes;
};

}  // namespace navmend::ros1

// NOLINTBEGIN(readability-identifier-naming): these names are roscpp's.
template <>
struct ros::message_traits::MD5Sum<navmend::ros1::Opaque> {
  static const char* value(const navmend::ros1::Opaque& /*message*/ = {}) { return "*"; }
};

template <>
struct ros::message_traits::DataType<navmend::ros1::Opaque> : MD5Sum<navmend::ros1::Opaque> {};

template <>
struct ros::serialization::Serializer<navmend::ros1::Opaque> {
  static std::uint32_t serializedLength(const navmend::ros1::Opaque& message) {
    return message.bytes.size();
  }
  static void write(OStream& stream, const navmend::ros1::Opaque& message) {
    message.bytes.copy(reinterpret_cast<char*>(stream.advance(message.bytes.size())),
                       message.bytes.size());
  }
  static void read(IStream& stream, navmend::ros1::Opaque& message) {
    message.bytes.assign(reinterpret_cast<const char*>(stream.getData()), stream.getLength());
  }
};
// NOLINTEND(readability-identifier-naming)

namespace navmend::ros1 {
namespace {

/// Taking a message costs microseconds, so this fills only while the whole process is held up.
constexpr std::uint32_t kIncomingQueue = 1000;
constexpr std::uint32_t kOutgoingQueue = 100;  ///< For each subscriber.

class RoscppTransport final : public node::Transport {
 public:
  [[nodiscard]] rosmsg::Ros ros() const override { return rosmsg::Ros::k1; }
  [[nodiscard]] std::string node_name() const override { return ros::this_node::getName(); }

  [[nodiscard]] std::string resolve(const std::string& topic) const override {
    try {
      if (!topic.empty()) return ros::names::resolve(topic);
    } catch (const ros::InvalidNameException& error) {
      throw UsageError(error.what());
    }
    throw UsageError("a topic's name is empty");
  }

  Publish advertise(const std::string& topic, const rosmsg::TopicType& type) override {
    ros::AdvertiseOptions options(topic, kOutgoingQueue, type.checksum, type.name, type.definition);
    options.has_header = false;  // Or roscpp would rewrite the bytes of each message.
    return [publisher = handle_.advertise(options)](const std::string& bytes) {
      publisher.publish(Opaque{bytes});
    };
  }

  /// A latching publisher sends its last message to any subscriber, and roscpp counts no losses.
  void subscribe(Subscription subscription) override {
    using Event = const ros::MessageEvent<const Opaque>&;
    ros::SubscribeOptions options;
    options.initByFullCallbackType<Event>(
        subscription.topic, kIncomingQueue, [take = std::move(subscription.take)](Event event) {
          take(event.getConnectionHeader()["type"], event.getConstMessage()->bytes);
        });
    options.transport_hints.tcpNoDelay();
    subscribers_.push_back(handle_.subscribe(options));
  }

  void unsubscribe_all() override { subscribers_.clear(); }

  bool spin(std::chrono::milliseconds at_most) override {
    ros::getGlobalCallbackQueue()->callAvailable(ros::WallDuration(to_seconds(at_most)));
    return ros::ok();
  }

 private:
  ros::NodeHandle handle_;
  std::vector<ros::Subscriber> subscribers_;
};

/// [[10, 20], [30, 40]] is "10:20,30:40", as in a config file.
std::string flag_text(const std::string& name, XmlRpc::XmlRpcValue& value, char separator = ',') {
  switch (value.getType()) {
    case XmlRpc::XmlRpcValue::TypeBoolean:
      return static_cast<bool>(value) ? "true" : "false";
    case XmlRpc::XmlRpcValue::TypeInt:
      return std::to_string(static_cast<int>(value));
    case XmlRpc::XmlRpcValue::TypeDouble:
      return fmt::format("{}", static_cast<double>(value));
    case XmlRpc::XmlRpcValue::TypeString:
      return value;
    case XmlRpc::XmlRpcValue::TypeArray: {
      std::string text;
      for (int i = 0; i < value.size(); ++i) {
        if (i > 0) text += separator;
        text += flag_text(name, value[i], ':');
      }
      return text;
    }
    default:
      throw UsageError(fmt::format("the parameter ~{} is no value or list", name),
                       "sections for single topics go in the file that ~config names");
  }
}

}  // namespace

std::vector<std::string> init(int argc, char** argv) {
  try {
    ros::init(argc, argv, "navmend", ros::init_options::NoSigintHandler);
  } catch (const ros::Exception& error) {
    throw UsageError(error.what());
  }
  return {argv + 1, argv + argc};
}

std::vector<std::pair<std::string, std::string>> read_parameters() {
  ros::start();
  std::vector<std::pair<std::string, std::string>> parameters;
  if (ros::Time::isSimTime()) parameters.emplace_back("use_sim_time", "true");
  XmlRpc::XmlRpcValue own;
  if (ros::param::get(ros::this_node::getName(), own) &&
      own.getType() == XmlRpc::XmlRpcValue::TypeStruct) {
    for (auto& [name, value] : own) parameters.emplace_back(name, flag_text(name, value));
  }
  return parameters;
}

std::unique_ptr<node::Transport> connect() { return std::make_unique<RoscppTransport>(); }

}  // namespace navmend::ros1
