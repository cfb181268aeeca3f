#include "navmend/data/sample.hpp"

#include <type_traits>

namespace navmend {

Time Sample::time() const {
  return std::visit(
      [this](const auto& held) {
        using Held = std::decay_t<decltype(held)>;
        if constexpr (std::is_same_v<Held, std::monostate> || std::is_same_v<Held, TfLinks>) {
          return log_time;
        } else {
          return held.time;
        }
      },
      value);
}

}  // namespace navmend
