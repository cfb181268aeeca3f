#include "app/qmc5883l.hpp"

#include <array>

namespace navmend::firmware {
namespace qmc5883l {
namespace {

// Registers, from QST's data sheet.
constexpr std::uint8_t kData = 0x00;
constexpr std::uint8_t kStatus = 0x06;
constexpr std::uint8_t kControl1 = 0x09;
constexpr std::uint8_t kControl2 = 0x0A;
constexpr std::uint8_t kSetResetPeriod = 0x0B;

constexpr std::uint8_t kDataReady = 0x01;
constexpr std::uint8_t kOverflow = 0x02;
constexpr std::uint8_t kSoftReset = 0x80;
constexpr std::uint8_t kRecommendedPeriod = 0x01;
constexpr std::uint8_t kContinuous = 0x01;   // The zero bits choose 10 Hz and 512 oversamples.
constexpr std::uint8_t kRange8Gauss = 0x10;  // A motor nearby can exceed the other range, 2 G.

constexpr float kMicroteslaPerCount = 100.0F / 3000;

bool set(I2c& bus, std::uint8_t reg, std::uint8_t value) {
  return bus.write(kQmc5883lAddress, reg, value);
}

// Early data sheets list the identity register as reserved, so the address has to do.
bool reset(I2c& bus) { return set(bus, kControl2, kSoftReset); }

bool start(I2c& bus) {
  return set(bus, kSetResetPeriod, kRecommendedPeriod) &&
         set(bus, kControl1, kContinuous | kRange8Gauss);
}

// The status comes first, since reading any data register clears it.
Reading read(I2c& bus, Imu& imu) {
  std::uint8_t status = 0;
  if (!bus.read(kQmc5883lAddress, kStatus, &status, 1)) return Reading::kFailed;
  if ((status & kDataReady) == 0) return Reading::kNotYet;
  std::array<std::uint8_t, 6> bytes{};
  if (!bus.read(kQmc5883lAddress, kData, bytes.data(), bytes.size())) return Reading::kFailed;
  if ((status & kOverflow) != 0) return Reading::kNotYet;

  for (int axis = 0; axis < 3; ++axis) {
    const auto counts = static_cast<std::int16_t>(bytes[2 * axis + 1] << 8 | bytes[2 * axis]);
    imu.mag_ut[axis] = static_cast<float>(counts) * kMicroteslaPerCount;
  }
  return Reading::kNew;
}

constexpr Duration kResetTime = std::chrono::milliseconds(10);
constexpr Duration kPeriod = std::chrono::milliseconds(100);

}  // namespace
}  // namespace qmc5883l

const Driver kQmc5883l = {qmc5883l::reset, qmc5883l::kResetTime, qmc5883l::start,
                          Duration{},      qmc5883l::kPeriod,    qmc5883l::read};

}  // namespace navmend::firmware
