#pragma once

#include <cstdint>

#include "navmend/core/detail/numbers.hpp"
#include "navmend/gnss/detail/aid_fault.hpp"

namespace navmend::gnss {

/// Which sensors gave readings, as bits.
using SensorSet = std::uint8_t;

constexpr SensorSet bit_of(Aid aid) noexcept { return 1U << static_cast<unsigned>(aid); }

inline constexpr SensorSet kWheels = bit_of(Aid::kWheels);
inline constexpr SensorSet kGyro = bit_of(Aid::kGyro);
inline constexpr SensorSet kAccelerometer = bit_of(Aid::kAccelerometer);
inline constexpr SensorSet kCompass = bit_of(Aid::kCompass);
inline constexpr SensorSet kTurnRate = 128;  ///< From the gyro, or else from the wheels.

/// The aid that tells the turns, of sensors that have one.
constexpr Aid turn_aid(SensorSet sensors) noexcept {
  if ((sensors & kGyro) != 0) return Aid::kGyro;
  return (sensors & kTurnRate) != 0 ? Aid::kWheels : Aid::kCompass;
}

/// Beside a turn rate a compass changes little, so it may come and go.
constexpr SensorSet essential(SensorSet sensors) noexcept {
  return (sensors & kTurnRate) != 0 ? sensors & ~kCompass : sensors;
}

/// The sensors' readings over one bin, in the vehicle's axes, with their biases still in.
struct Rates {
  float turn_radps = 0;
  float ahead_mps2 = 0;
  float side_mps2 = 0;
  float pitch_mps3 = 0;  ///< How fast pitching brings gravity into ahead_mps2.
  float wheel_mps = 0;
  float vibration_mps2 = 0;  ///< The mean change between accelerometer samples.
  SensorSet sensors = 0;
};

/// The sensors' readings, integrated from one epoch to the next. Applying the biases afterwards
/// lets a dozen trial outages share the work (Lupton and Sukkarieh, Visual-Inertial-Aided
/// Navigation for High-Dynamic Motion in Built Environments Without Initial Conditions, IEEE
/// Transactions on Robotics, 2012).
struct Preintegration {
  float dt_s = 0;
  float turn_rad = 0;
  float turn_rad_s = 0;      ///< The integral of turn_rad as it grew.
  float early_turn_rad = 0;  ///< Its mean, less that of an even turn. Set when the interval is cut.
  float pitch_mps2 = 0;
  float gain_mps = 0;  ///< The integral of ahead_mps2, less pitch_mps2 as it grew.
  float gain_m = 0;    ///< The integral of gain_mps.
  float side_mps = 0;
  float wheel_m = 0;
  float vibration_mps = 0;
  Rates last;
  float compass_rad = kNaNf;  ///< The heading at the end.
  float compass_rad2 = 0;     ///< Its variance.
  SensorSet sensors = 0;      ///< Those that gave readings throughout.
  bool is_still = false;
  AidFaults faults;

  /// A negative time takes back what was added at much the same rates.
  void extend(const Rates& rates, float span_s) noexcept {
    const float turned_rad = rates.turn_radps * span_s;
    const float pitched_mps2 = rates.pitch_mps3 * span_s;
    const float gained_mps = (rates.ahead_mps2 - pitch_mps2 - 0.5F * pitched_mps2) * span_s;
    turn_rad_s += (turn_rad + 0.5F * turned_rad) * span_s;
    gain_m += (gain_mps + 0.5F * gained_mps) * span_s;
    turn_rad += turned_rad;
    pitch_mps2 += pitched_mps2;
    gain_mps += gained_mps;
    side_mps += rates.side_mps2 * span_s;
    wheel_m += rates.wheel_mps * span_s;
    vibration_mps += rates.vibration_mps2 * span_s;
    sensors = dt_s == 0 ? rates.sensors : sensors & rates.sensors;
    dt_s += span_s;
    last = rates;
  }
};

}  // namespace navmend::gnss
