#include "lidar/fill/object_tracker.hpp"

#include <algorithm>

namespace navmend::lidar {

using scan2d::Outline;
using scan2d::Point;
using scan2d::Rigid;
using scan2d::View;

namespace {

constexpr float kPersonM = 0.7F;  ///< From foot to foot, in mid-stride.
constexpr std::int64_t kDetectionLifeScans = 120;

/// A point on each surface that is no larger than a person.
std::vector<Point> small_surfaces(const Outline& outline) {
  std::vector<Point> middles;
  const std::vector<Outline::Vertex>& vertices = outline.vertices;
  for (std::size_t first = 0, last = 0; last < vertices.size(); ++last) {
    if (vertices[last].solidity > 0) continue;
    if (length(vertices[last].at - vertices[first].at) < kPersonM) {
      const std::size_t sum = first + last;
      middles.push_back(0.5F * (vertices[sum / 2].at + vertices[(sum + 1) / 2].at));
    }
    first = last + 1;
  }
  return middles;
}

bool hides(const BearingMask& mask, float bearing_rad) {
  return mask.half_width_rad > 0 &&
         std::abs(wrap_angle(bearing_rad - mask.middle_rad)) < mask.half_width_rad;
}

}  // namespace

float OccludedTrack::blocks(Point start, Point direction, float range_m) const {
  constexpr float kLegsM = 0.25F;
  constexpr float kRootOfTwoPi = 2.5F;
  const float along_m = dot(direction, at - start);
  const float aside = cross(direction, at - start) / spread_m;
  if (!(along_m > 0 && along_m < range_m && std::abs(aside) < 3)) return 0;
  return belief * kLegsM / (kRootOfTwoPi * spread_m) * std::exp(-square(aside) / 2);
}

void ObjectTracker::add(const Moment& now, const View& view,
                        const std::vector<ReferenceView>& references, float reach_m) {
  const Rigid from_scan(now.pose);
  for (const Point seen : spot(view, references, reach_m)) {
    Detection detection{now.scan, from_scan(seen), std::atan2(seen.y, seen.x)};
    link_to_past(detection);
    detections_.push_back(detection);
  }
}

std::vector<Point> ObjectTracker::spot(const View& view,
                                       const std::vector<ReferenceView>& references,
                                       float reach_m) {
  constexpr std::ptrdiff_t kMostAsked = 32;
  constexpr float kLeastNovelty = 0.6F;
  constexpr std::size_t kMostThings = 40;  // More than that is rain, or a wrong pose.
  const std::vector<Point> middles = small_surfaces(view.outline);
  query_.clear();
  for (const Point middle : middles) query_.add(middle);
  asked_.assign(references.begin(),
                references.begin() + std::min(references.end() - references.begin(), kMostAsked));
  query_.ask(asked_, {}, reach_m);

  std::vector<Point> things;
  float parts = 0;
  for (const Point middle : middles) {
    if (query_.next_answer().novelty() < kLeastNovelty) continue;
    if (things.empty() || length(middle - things.back()) > kPersonM) {
      things.push_back(middle);
      parts = 0;
    }
    things.back() = things.back() + (1 / ++parts) * (middle - things.back());
  }
  if (things.size() > kMostThings) things.clear();
  return things;
}

void ObjectTracker::link_to_past(Detection& detection) {
  constexpr float kLongestMissM = 0.5F;
  constexpr std::int64_t kLongestBlinkScans = 3;
  constexpr int kMostSteps = 10;
  Detection* same = nullptr;
  float least_m = kLongestMissM;
  for (auto old = detections_.rbegin(); old != detections_.rend(); ++old) {
    const std::int64_t lag = detection.scan - old->scan;
    if (lag > kLongestBlinkScans) break;
    if (lag == 0 || !std::isnan(old->next_bearing_rad)) continue;
    const float miss_m = length(detection.at - old->at - static_cast<float>(lag) * old->velocity);
    if (!(miss_m < least_m)) continue;
    least_m = miss_m;
    same = &*old;
  }
  if (same == nullptr) return;
  same->next_bearing_rad = detection.bearing_rad;
  detection.steps = std::min(same->steps + 1, kMostSteps);
  const Point step =
      (1 / static_cast<float>(detection.scan - same->scan)) * (detection.at - same->at);
  detection.velocity =
      same->velocity + (1 / static_cast<float>(detection.steps)) * (step - same->velocity);
}

void ObjectTracker::forget_before(std::int64_t scan) {
  while (!detections_.empty() && detections_.front().scan < scan - kDetectionLifeScans) {
    detections_.pop_front();
  }
}

std::vector<OccludedTrack> ObjectTracker::occluded_tracks(const Moment& now,
                                                          const BearingMask& mask) const {
  constexpr float kFirstSpreadM = 0.2F;
  constexpr float kWidestSpreadM = 1.5F;
  constexpr float kSwerveShare = 0.25F;  // Of the way walked.
  constexpr float kPlacingM = 0.1F;      // The error of a detection, which goes into the velocity.
  constexpr float kConvincingWayM = 0.5F;
  const auto is_expired = [&](const Detection& old) {
    return old.scan < now.scan - kDetectionLifeScans;
  };
  const Rigid into_scan(now.pose.inverse());
  std::vector<OccludedTrack> found;
  for (auto old = std::partition_point(detections_.begin(), detections_.end(), is_expired);
       old != detections_.end() && old->scan <= now.scan; ++old) {
    if (old->steps < 2) continue;
    const bool is_last = old->scan == now.scan || std::isnan(old->next_bearing_rad) ||
                         hides(mask, old->next_bearing_rad);
    if (!is_last || hides(mask, old->bearing_rad)) continue;

    const auto lag = static_cast<float>(now.scan - old->scan);
    const auto steps = static_cast<float>(old->steps);
    const float stride_m = length(old->velocity);
    const float spread_m = kFirstSpreadM + lag * (kSwerveShare * stride_m + kPlacingM / steps);
    if (spread_m > kWidestSpreadM) continue;
    found.push_back({into_scan(old->at + lag * old->velocity), spread_m,
                     square(std::min(stride_m * steps / kConvincingWayM, 1.0F))});
  }
  return found;
}

}  // namespace navmend::lidar
