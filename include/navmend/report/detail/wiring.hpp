#pragma once

#include <initializer_list>
#include <string_view>

#include "navmend/engine/detail/wiring.hpp"
#include "navmend/report/summary.hpp"

namespace navmend::report {

/// Which stream plays each of these parts, and why each other one that could does not. The last two
/// arguments are those of Wiring::stream_for().
Summary summarize(const engine::Wiring& wiring, std::initializer_list<Aid> aids,
                  std::string_view aided = {}, std::string_view wheels = {});

}  // namespace navmend::report
