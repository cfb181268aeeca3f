#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "navmend/core/pose2.hpp"

namespace navmend {

/// Without spaces, tabs and line ends on either side.
std::string_view trim(std::string_view text);

/// Lowers ASCII letters only, whatever the locale.
std::string to_lower(std::string_view text);

/// The trimmed parts between separators; none for a blank text.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The number that the whole text spells, with a decimal point. Takes "+", "inf" and "nan".
std::optional<double> parse_number(std::string_view text);

/// Reads "X,Y,YAW" in metres and radians. Throws UsageError.
Pose2 parse_pose(std::string_view text);

/// With control characters and broken UTF-8 spelt as \xNN, so that a name from a log cannot drive
/// the terminal.
std::string printable(std::string_view text);

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> closest(std::string_view word,
                                   const std::vector<std::string>& candidates);

}  // namespace navmend
