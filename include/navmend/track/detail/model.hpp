#pragma once

#include <filesystem>
#include <string>

#include "navmend/track/detail/options.hpp"

namespace navmend {
struct ModelFile;
}  // namespace navmend

namespace navmend::track {

struct ModelState;

/// All that has been learnt of a robot: the forecaster, its error bounds, and the
/// alarms' baseline. It never changes; each TrajectoryMonitor learns on from a copy.
class Model {
 public:
  /// Both throw InputError naming the file if it is no track model, or damaged.
  static Model load(const std::filesystem::path& file);
  static Model from_bytes(const std::string& bytes, const std::filesystem::path& file);

  /// The content of a model file.
  [[nodiscard]] std::string to_bytes() const;

  [[nodiscard]] const Shape& shape() const { return shape_; }

 private:
  friend struct ModelState;

  Model(const Shape& shape, std::uint32_t version, std::string payload)
      : shape_(shape), version_(version), payload_(std::move(payload)) {}
  static Model checked(ModelFile stored, const std::filesystem::path& file);

  Shape shape_;
  std::uint32_t version_;  ///< Of the payload's layout.
  std::string payload_;
};

}  // namespace navmend::track
