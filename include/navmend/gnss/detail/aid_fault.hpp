#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "navmend/core/detail/aid.hpp"

namespace navmend::gnss {

/// What is wrong with an aid, from the least to the most serious.
enum class AidFault : std::uint8_t {
  kNone,
  // The aid is still used, and the bound also covers the case that it is wrong.
  kSteps,           ///< Its reading changes faster than the vehicle has ever moved.
  kRepeats,         ///< The wheels repeat one reading, as they also may at a steady speed.
  kDiffersFromAid,  ///< From another sensor that measures the same motion.
  kDiffersFromFixes,
  // The aid is dropped.
  kNoHelp,  ///< The trial outages come out worse with it than without.
  kContradictsFixes,
  kContradictsAid,  ///< Its path leaves the scans', or theirs leaves the wheels' and the gyro's.
  kMissesFarEnd,    ///< Offline, dead reckoning does not arrive at the fix after the gap.
  kSilent,
  kFrozen,
};

constexpr bool drops_aid(AidFault fault) noexcept { return fault >= AidFault::kNoHelp; }

constexpr std::string_view to_string(AidFault fault) noexcept {
  constexpr std::string_view kNames[] = {"",
                                         "steps",
                                         "repeats",
                                         "differs_from_aid",
                                         "differs_from_fixes",
                                         "no_help",
                                         "contradicts_fixes",
                                         "contradicts_aid",
                                         "misses_far_end",
                                         "silent",
                                         "frozen"};
  return kNames[static_cast<int>(fault)];
}

/// The most serious fault of each aid at one epoch.
class AidFaults {
 public:
  AidFault operator[](Aid aid) const noexcept { return faults_[static_cast<std::size_t>(aid)]; }

  void set(Aid aid, AidFault fault) noexcept { faults_[static_cast<std::size_t>(aid)] = fault; }

  void raise(Aid aid, AidFault fault) noexcept {
    if (fault > (*this)[aid]) faults_[static_cast<std::size_t>(aid)] = fault;
  }

  void raise(const AidFaults& other) noexcept {
    for (const Aid aid : kFixAids) raise(aid, other[aid]);
  }

  [[nodiscard]] bool any() const noexcept { return faults_ != decltype(faults_){}; }

  [[nodiscard]] bool has(AidFault fault) const noexcept {
    return std::find(faults_.begin(), faults_.end(), fault) != faults_.end();
  }

  /// Whether an aid that is still used may be wrong.
  [[nodiscard]] bool has_suspect() const noexcept {
    return std::any_of(faults_.begin(), faults_.end(), [](AidFault fault) {
      return fault != AidFault::kNone && !drops_aid(fault);
    });
  }

 private:
  std::array<AidFault, kFixAids.size()> faults_{};
};

}  // namespace navmend::gnss
