#include "navmend/slam/detail/view_picking.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace navmend::slam {

using scan2d::Point;
using scan2d::Rigid;

std::vector<Link> pick_views(const KeyframeMap& graph, const std::vector<Link>& candidates,
                             const Pose2& pose, std::int64_t scan, std::size_t most) {
  constexpr float kLeverM = 1.5F;  // As in separation_m().
  struct Choice {
    Link link;
    Point place;
    Point heading_m;
    float worth;    ///< Squared, like the next.
    float novelty;  ///< The separation from the nearest that was picked.
  };
  std::vector<Choice> choices;
  choices.reserve(candidates.size());
  for (const Link& link : candidates) {
    const Keyframe& keyframe = graph[link.to];
    const Rigid at(
        {keyframe.pose.x_m - pose.x_m, keyframe.pose.y_m - pose.y_m, keyframe.pose.yaw_rad});
    // Worth falls quickly with distance, and slowly with age.
    const float age = 10 + std::log2(2 + std::abs(static_cast<float>(keyframe.scan - scan)));
    const float remote_m = 0.5F + length(at.shift) + 0.1F * link.length_m;
    choices.push_back({link, at.shift, kLeverM * at.axis,
                       1 / (std::pow(remote_m, 2.6F) * square(age)), square(kWhollyNewM)});
  }

  std::vector<Link> picked;
  std::optional<Choice> last;
  while (picked.size() < most && !choices.empty()) {
    Choice* best = choices.data();
    float best_merit = 0;
    for (Choice& choice : choices) {
      if (last) {
        const Point apart = choice.place - last->place;
        const Point turned = choice.heading_m - last->heading_m;
        choice.novelty = std::min(choice.novelty, dot(apart, apart) + dot(turned, turned));
      }
      if (choice.worth * choice.novelty <= best_merit) continue;
      best_merit = choice.worth * choice.novelty;
      best = &choice;
    }
    last = std::exchange(*best, choices.back());
    choices.pop_back();
    picked.push_back(last->link);
  }
  return picked;
}

}  // namespace navmend::slam
