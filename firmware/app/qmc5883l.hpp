#pragma once

#include "app/sensor.hpp"

namespace navmend::firmware {

inline constexpr std::uint8_t kQmc5883lAddress = 0x0D;

/// QST's compass, at 10 Hz, to 800 microtesla. A reading beyond that is left out.
extern const Driver kQmc5883l;

}  // namespace navmend::firmware
