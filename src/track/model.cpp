#include "navmend/track/detail/model.hpp"

#include "navmend/base/detail/model_file.hpp"
#include "navmend/base/detail/payload.hpp"
#include "track/model_state.hpp"
#include "track/online/online_forecaster.hpp"
#include "track/paper/committee.hpp"

namespace navmend::track {
namespace {

constexpr const char* kModelKind = "track";

/// Raise this when a serialize() changes what it stores or what that means, and keep reading the
/// older layouts by Archive::version(): tests/track/models holds one of each.
constexpr std::uint32_t kModelVersion = 1;

class ConstantVelocityForecaster final : public Forecaster {
 public:
  explicit ConstantVelocityForecaster(int horizon) : horizon_(horizon) {}

  [[nodiscard]] Prediction predict(const Window& window) const override {
    return {constant_velocity(window, horizon_), 0, {}};
  }
  void serialize(Archive& /*archive*/) override {}

 private:
  int horizon_;
};

std::unique_ptr<Forecaster> untrained(const Shape& shape) {
  if (needs_training(shape.method)) return std::make_unique<Committee>(shape);
  if (shape.method == Method::kCv)
    return std::make_unique<ConstantVelocityForecaster>(shape.horizon);
  return std::make_unique<OnlineForecaster>(shape.history, shape.horizon);
}

void serialize_shape(Archive& archive, Shape& shape) {
  archive.within(shape.method, Method::kAuto, Method::kMmp);
  archive.within(shape.history, Shape::kLeastHistory, Shape::kMostHistory);
  archive.within(shape.horizon, 1, Shape::kMostHorizon);
  archive(shape.rate_hz);
  Archive::require(shape.rate_hz == 0 ||
                   (shape.rate_hz >= Shape::kLeastRateHz && shape.rate_hz <= Shape::kMostRateHz));
}

}  // namespace

ModelState::ModelState(const Shape& of_shape, std::unique_ptr<Forecaster> trained)
    : shape(of_shape),
      forecaster(trained ? std::move(trained) : untrained(shape)),
      bounds(shape.history, shape.horizon) {}

ModelState ModelState::unpack(const Model& model, const std::filesystem::path& file) {
  return read_payload(model.payload_, file, [&](PayloadReader& reader) {
    Archive archive(reader, model.version_);
    Shape shape;
    serialize_shape(archive, shape);
    ModelState model_state(shape);
    archive(*model_state.forecaster, model_state.bounds, model_state.baseline);
    return model_state;
  });
}

Model ModelState::pack() {
  std::string payload;
  PayloadWriter writer(payload);
  Archive archive(writer, kModelVersion);
  serialize_shape(archive, shape);
  archive(*forecaster, bounds, baseline);
  return {shape, kModelVersion, std::move(payload)};
}

Model Model::checked(ModelFile stored, const std::filesystem::path& file) {
  Model model({}, stored.version, std::move(stored.payload));
  model.shape_ = ModelState::unpack(model, file).shape;
  return model;
}

Model Model::load(const std::filesystem::path& file) {
  return checked(read_model(file, kModelKind, kModelVersion), file);
}

Model Model::from_bytes(const std::string& bytes, const std::filesystem::path& file) {
  return checked(parse_model(bytes, file, kModelKind, kModelVersion), file);
}

std::string Model::to_bytes() const { return navmend::to_bytes({kModelKind, version_, payload_}); }

}  // namespace navmend::track
