#pragma once

#include "navmend/pareto/detail/optimizer.hpp"

namespace navmend::pareto {

enum class Selector : std::uint8_t {
  kVikor,   ///< Weighs the summed regret and the largest regret alike (Opricovic and Tzeng, 2004).
  kTopsis,  ///< Near the ideal and far from the worst, on columns of unit length (Hwang and Yoon).
  kGrey,    ///< Deng's grey relational grade to the ideal, with a distinguishing factor of 0.5.
};

inline constexpr std::array<std::string_view, 3> kSelectorNames = {"vikor", "topsis", "grey"};

constexpr std::string_view to_string(Selector selector) {
  return kSelectorNames[static_cast<int>(selector)];
}

/// The selector's figure for each solution of a front, with all objectives weighted alike: VIKOR's
/// Q, where less is better, TOPSIS's closeness, or the grey relational grade. Each is from 0 to 1.
std::vector<double> grades(Selector selector, const Front& front);

/// The index of the best solution; of equals, the first. Requires a solution.
std::size_t select(Selector selector, const Front& front);

}  // namespace navmend::pareto
