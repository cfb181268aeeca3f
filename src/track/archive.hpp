#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

namespace navmend {
class PayloadReader;
class PayloadWriter;
}  // namespace navmend

namespace navmend::track {

/// Writes or reads a payload, so that one serialize() serves both ways, virtual ones too. It stores
/// no lengths: containers get theirs from the model's shape, or from a count that was checked.
///
/// Reading throws Error if the payload is cut, or holds a number that no model would.
class Archive {
 public:
  Archive(PayloadWriter& writer, std::uint32_t version) : writer_(&writer), version_(version) {}
  Archive(PayloadReader& reader, std::uint32_t version) : reader_(&reader), version_(version) {}

  /// Of the layout. A serialize() passes over the fields that this version does not have.
  [[nodiscard]] std::uint32_t version() const { return version_; }

  template <class... Values>
  void operator()(Values&... values) {
    (take(values), ...);
  }

  /// A number that must lie from `least` to `most`.
  template <class Number>
  void within(Number& value, Number least, Number most) {
    take(value);
    require(value >= least && value <= most);
  }

  /// A count of rows, which must be safe to count on from.
  void count(std::int64_t& rows) { within<std::int64_t>(rows, 0, std::int64_t{1} << 60); }

  static void require(bool makes_sense);

 private:
  template <class Value>
  static auto has_serialize(Value* value)
      -> decltype(value->serialize(std::declval<Archive&>()), std::true_type());
  static std::false_type has_serialize(...);

  template <class Value>
  void take(Value& value) {
    if constexpr (std::is_floating_point_v<Value>) {
      number(value);
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      auto whole = static_cast<std::int64_t>(value);
      number(whole);
      value = static_cast<Value>(whole);
      require(static_cast<std::int64_t>(value) == whole);
    } else if constexpr (decltype(has_serialize(&value))::value) {
      value.serialize(*this);
    } else {
      for (auto& element : value) take(element);
    }
  }

  void number(double& value);
  void number(float& value);
  void number(std::int64_t& value);

  template <class Number>
  void pass(Number& value);

  PayloadWriter* writer_ = nullptr;
  PayloadReader* reader_ = nullptr;
  std::uint32_t version_;
};

}  // namespace navmend::track
