#include "lidar/view_graph.hpp"

#include <algorithm>
#include <optional>
#include <queue>
#include <utility>

#include "lidar/graph_bending.hpp"

namespace navmend::lidar {
namespace {

constexpr std::size_t kMaxViewBytes = 160'000'000;
constexpr std::size_t kMaxKeyframes = 30'000;
constexpr std::size_t kMaxInheritedLinks = 12;

}  // namespace

KeyframeId ViewGraph::add(const Pose2& pose, std::shared_ptr<const View> view, std::int64_t scan) {
  if (free_.empty()) {
    free_.push_back(static_cast<KeyframeId>(keyframes_.size()));
    keyframes_.emplace_back();
  }
  const KeyframeId id = free_.back();
  free_.pop_back();
  bytes_ += view->bytes();
  keyframes_[id] = {pose, std::move(view), scan, added_++, {}};
  return id;
}

void ViewGraph::link(KeyframeId a, KeyframeId b, double length_m) {
  if (a == b) return;
  for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
    std::vector<Link>& links = keyframes_[from].links;
    const auto known = std::find_if(links.begin(), links.end(),
                                    [other = to](const Link& link) { return link.to == other; });
    if (known == links.end()) {
      links.push_back({to, static_cast<float>(length_m)});
    } else {
      known->length_m = std::min(known->length_m, static_cast<float>(length_m));
    }
  }
}

void ViewGraph::replace_view(KeyframeId id, std::shared_ptr<const View> view) {
  bytes_ += view->bytes() - keyframes_[id].view->bytes();
  keyframes_[id].view = std::move(view);
}

void ViewGraph::remove(KeyframeId id, KeyframeId heir) {
  const Keyframe gone = std::exchange(keyframes_[id], {});
  for (const Link& old : gone.links) {
    std::vector<Link>& links = keyframes_[old.to].links;
    links.erase(
        std::find_if(links.begin(), links.end(), [id](const Link& link) { return link.to == id; }));
    if (keyframes_[heir].links.size() < kMaxInheritedLinks || links.size() < 2) {
      link(heir, old.to, old.length_m + distance_m(gone.pose, keyframes_[heir].pose));
    }
  }
  bytes_ -= gone.view->bytes();
  free_.push_back(id);
}

void ViewGraph::prune(KeyframeId newest) {
  constexpr double kAlikeM = 0.15;
  constexpr double kTwinWayM = 3;
  constexpr std::size_t kMostTwins = 50;
  // The fuller the memory, the less alike two views need be for the newer to stand for both.
  const auto load = [this] {
    return std::max(static_cast<double>(bytes_) / kMaxViewBytes,
                    static_cast<double>(keyframes_.size() - free_.size()) / kMaxKeyframes);
  };
  const double alike_m = kAlikeM + std::max(load() - 0.5, 0.0);
  const Keyframe& fresh = keyframes_[newest];
  for (const Link& link : around(newest, kTwinWayM, kMostTwins)) {
    const Keyframe& old = keyframes_[link.to];
    if (fresh.scan - old.scan > kSafeScans && separation_m(old.pose, fresh.pose) < alike_m) {
      remove(link.to, newest);
    }
  }

  while (load() > 1) {
    const auto oldest = std::min_element(
        keyframes_.begin(), keyframes_.end(),
        [](const auto& a, const auto& b) { return a.view && (!b.view || a.scan < b.scan); });
    remove(static_cast<KeyframeId>(oldest - keyframes_.begin()),
           oldest->links.empty() ? newest : oldest->links.front().to);
  }
}

std::vector<Link> ViewGraph::around(KeyframeId from, double way_m, std::size_t most) const {
  using Step = std::pair<float, KeyframeId>;
  std::priority_queue<Step, std::vector<Step>, std::greater<>> front;
  std::vector<float> shortest_m(keyframes_.size(), static_cast<float>(way_m));
  std::vector<Link> found;
  front.emplace(0, from);
  shortest_m[from] = 0;
  while (!front.empty() && found.size() < most) {
    const auto [so_far_m, id] = front.top();
    front.pop();
    if (so_far_m > shortest_m[id]) continue;
    found.push_back({id, so_far_m});
    for (const Link& link : keyframes_[id].links) {
      if (so_far_m + link.length_m >= shortest_m[link.to]) continue;
      shortest_m[link.to] = so_far_m + link.length_m;
      front.emplace(shortest_m[link.to], link.to);
    }
  }
  return found;
}

bool ViewGraph::close_loop(KeyframeId a, KeyframeId b, const Pose2& a_from_b) {
  // A few keyframes can take up a small miss, which saves much time on a large site.
  constexpr double kBentPerM = 2000;
  constexpr double kMostBent = 1500;
  constexpr double kNegligibleM = 0.015;
  constexpr double kSlackM = 0.3;  // A closure is less sure than a step.
  link(a, b, a_from_b.distance_m() + kSlackM);
  const double miss_m = separation_m(keyframes_[a].pose * a_from_b, keyframes_[b].pose);
  if (miss_m < kNegligibleM) return false;
  const auto bent = static_cast<std::size_t>(std::min(kBentPerM * miss_m, kMostBent));
  bend(keyframes_, around(b, kInf, bent), {a, b, a_from_b});
  return true;
}

std::vector<Link> pick_views(const ViewGraph& graph, const std::vector<Link>& candidates,
                             const Pose2& pose, std::int64_t scan, std::size_t most) {
  constexpr float kLeverM = 1.5F;  // As in separation_m().
  constexpr float kWhollyNewM = 2;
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

}  // namespace navmend::lidar
