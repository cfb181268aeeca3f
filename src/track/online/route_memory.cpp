#include "track/online/route_memory.hpp"

#include <algorithm>
#include <array>

namespace navmend::track {
namespace {

constexpr int kMostPasses = 20'000;       // Half an hour of driving at 10 Hz.
constexpr std::size_t kMostPerCell = 96;  // Bounds the time that a recall takes.
constexpr double kLeastChordM = 0.005;    // A robot that stands has no route.

/// A pass is filed in a grid whose cells are about as long as its chord, so that one search suits
/// cars and slow robots alike.
int level_of(const Point& chord) { return std::ilogb(std::max(chord.norm(), kLeastChordM)); }

std::uint64_t cell_of(const Point& position, int level, double dx = 0, double dy = 0) {
  const auto index = [level](double metres, double offset) {
    const double cells = std::clamp(std::ldexp(metres, -level - 1) + offset, -1e15, 1e15);
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::floor(cells))) & 0xFFFFFFF;
  };
  return (static_cast<std::uint64_t>(level) << 56) | index(position.x(), dx) << 28 |
         index(position.y(), dy);
}

/// The four nearest cells in each of the two nearest grids.
std::array<std::uint64_t, 8> cells_around(const Point& position, const Point& chord) {
  const int finer = level_of(chord * std::sqrt(2)) - 1;
  std::array<std::uint64_t, 8> keys{};
  for (int i = 0; i < 8; ++i) {
    keys[i] = cell_of(position, finer + i / 4, i % 2 == 0 ? -0.5 : 0.5, i % 4 < 2 ? -0.5 : 0.5);
  }
  return keys;
}

}  // namespace

RouteMemory::Pass RouteMemory::pass_of(const Window& window, const Path& base) const {
  return {to_ns(window.time),
          window.position,
          window.moves.topRows(lags_).colwise().sum(),
          base.row(horizon_ - 1),
          {}};
}

// The kernel weighs a difference in the forecast most, then an offset along the path, and a
// sideways offset least.
double RouteMemory::similarity(const Pass& now, const Pass& then) const {
  const Point apart = then.position - now.position;
  const double chord_squared = now.chord.squaredNorm();
  const double unlike = 0.5 * square(apart.dot(now.chord)) / chord_squared +
                        0.1 * apart.squaredNorm() + 0.3 * (then.chord - now.chord).squaredNorm() +
                        (then.ahead - now.ahead).squaredNorm();
  const double in_strides = unlike * square(lags_) / chord_squared;
  return 1 / square(square(1 + in_strides / 2));
}

Path RouteMemory::recall(const Window& window, const Path& base) const {
  constexpr double kPriorWeight = 0.05;  // The weight of expecting no residual.
  constexpr double kNegligible = 1e-3;
  const Pass now = pass_of(window, base);
  Path sum = Path::Zero(horizon_, 3);
  if (now.chord.norm() < kLeastChordM) return sum;
  const auto count = static_cast<int>(passes_.size());
  double total = kPriorWeight;
  for (const std::uint64_t key : cells_around(now.position, now.chord)) {
    const auto cell = cells_.find(key);
    if (cell == cells_.end()) continue;
    for (const int slot : cell->second) {
      const Pass& then = passes_[slot];
      // The log that was learnt from is being replayed, and recalling would give its true future.
      if (then.time_ns == now.time_ns && then.position == now.position) return sum.setZero();
      const bool is_this_pass = (next_ - 1 - slot + count) % count < 2 * lags_;
      const double weight = is_this_pass ? 0 : similarity(now, then);
      if (weight < kNegligible) continue;
      sum += weight * then.residual;
      total += weight;
    }
  }
  return sum / total;
}

void RouteMemory::remember(const Window& window, const Path& base, const Path& truth) {
  Pass pass = pass_of(window, base);
  if (pass.chord.norm() < kLeastChordM) return;
  pass.residual = truth - base;
  if (passes_.size() < kMostPasses) {
    passes_.push_back(std::move(pass));
  } else {
    const auto cell = cells_.find(cell_of(passes_[next_].position, level_of(passes_[next_].chord)));
    if (cell != cells_.end() && cell->second.front() == next_) {
      cell->second.erase(cell->second.begin());
      if (cell->second.empty()) cells_.erase(cell);
    }
    passes_[next_] = std::move(pass);
  }
  index(next_);
  next_ = (next_ + 1) % kMostPasses;
}

void RouteMemory::index(int slot) {
  std::vector<int>& cell = cells_[cell_of(passes_[slot].position, level_of(passes_[slot].chord))];
  if (cell.size() == kMostPerCell) cell.erase(cell.begin());
  cell.push_back(slot);
}

void RouteMemory::serialize(Archive& archive) {
  auto count = static_cast<int>(passes_.size());
  archive.within(count, 0, kMostPasses);
  archive.within(next_, count % kMostPasses, std::min(count, kMostPasses - 1));
  passes_.resize(count);
  for (Pass& pass : passes_) {
    pass.residual.resize(horizon_, 3);
    auto residual = pass.residual.reshaped();
    archive(pass.time_ns, pass.position, pass.chord, pass.ahead, residual);
  }
  if (!cells_.empty()) return;
  for (int age = 0; age < count; ++age) index((next_ + age) % count);
}

}  // namespace navmend::track
