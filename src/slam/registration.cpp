#include "navmend/slam/detail/registration.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

namespace navmend::slam {

using scan2d::Point;
using scan2d::Rigid;
using scan2d::Surfel;
using scan2d::SurfelMap;
using scan2d::TimedSurfel;

namespace {

/// Residuals of neighbouring surfels share their errors, so each counts as if it were this noisy.
constexpr float kResidualM = 0.03F;
constexpr float kFineKernelM = 0.045F;
constexpr float kCoarseKernelM = 0.25F;
constexpr float kFarM = 8;

/// The normal equations in x, y, yaw and twist.
struct Equations {
  void add(const Eigen::Vector4f& slope, float residual_m, float weight) {
    hessian.noalias() += (weight * slope) * slope.transpose();
    gradient += (weight * residual_m) * slope;
    offsets += weight * residual_m;
    weights += weight;
  }

  Eigen::Matrix4f hessian = Eigen::Matrix4f::Zero();
  Eigen::Vector4f gradient = Eigen::Vector4f::Zero();
  float inliers = 0;
  float offsets = 0;
  float weights = 0;
};

Equations linearize(const std::vector<TimedSurfel>& surfels, const SurfelMap& map,
                    const Match& match, float kernel_m, bool pair_anew,
                    std::vector<const Surfel*>& partners) {
  const Rigid motion(match.pose);
  const auto twist_rad = static_cast<float>(match.twist_rad);
  Equations equations;
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    const TimedSurfel& surfel = surfels[i];
    const Point arm = motion.turn(surfel.at + twist_rad * surfel.time * turned_left(surfel.at));
    const Point at = arm + motion.shift;
    if (pair_anew) partners[i] = map.nearest({at, motion.turn(surfel.normal)});
    if (partners[i] == nullptr) continue;

    const Surfel& partner = *partners[i];
    const Point apart = at - partner.at;
    const float miss = partner.flat ? square(dot(apart, partner.normal)) : dot(apart, apart);
    // Far surfels are placed less well, by the scanner and by the heading.
    const float spread = 1 + dot(arm, arm) * square(1 / kFarM);
    const float closeness = 1 / (1 + miss / (square(kernel_m) * spread));
    const float weight = square(closeness) / spread * (partner.flat ? 1 : 0.5F);
    const auto add = [&](Point normal) {
      const float lever_m = cross(arm, normal);
      equations.add({normal.x, normal.y, lever_m, lever_m * surfel.time}, dot(apart, normal),
                    weight);
    };
    add(partner.normal);
    if (!partner.flat) add(turned_left(partner.normal));
    equations.inliers += closeness;
  }
  return equations;
}

Eigen::Vector4d departure(const Match& match, const PosePrior& prior) {
  return {match.pose.x_m - prior.pose.x_m, match.pose.y_m - prior.pose.y_m,
          wrap_angle(match.pose.yaw_rad - prior.pose.yaw_rad), match.twist_rad};
}

double min_eigenvalue_of(const Eigen::Matrix4f& h) {
  return (h(0, 0) + h(1, 1)) / 2 - std::hypot((h(0, 0) - h(1, 1)) / 2, h(0, 1));
}

}  // namespace

Match align(const std::vector<TimedSurfel>& surfels, const SurfelMap& map, const PosePrior& prior,
            const Pose2& start) {
  constexpr int kMostIterations = 20;
  constexpr double kSettledM = 0.001;
  constexpr double kRepairM = 0.02;  // Partners are kept while the surfels move less than this.
  constexpr double kLeverM = 5;
  const Eigen::Vector4d sigmas(prior.position_m, prior.position_m, prior.yaw_rad,
                               std::max(prior.twist_rad, 1e-6));
  const Eigen::Vector4d stiffness = (kResidualM * sigmas.cwiseInverse()).cwiseAbs2();

  Match match{start};
  std::vector<const Surfel*> partners(surfels.size());
  Equations equations;
  float kernel_m = std::clamp<float>(prior.doubt_m(), kFineKernelM, kCoarseKernelM);
  double moved_m = kInf;
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    const bool pair_anew = moved_m > kRepairM;
    if (pair_anew) moved_m = 0;
    equations = linearize(surfels, map, match, kernel_m, pair_anew, partners);

    // The prior is heavy-tailed: a wheel that slips must not drag the pose.
    const Eigen::Vector4d away = departure(match, prior);
    const Eigen::Vector4d pull =
        stiffness.array() / (1 + (away.array() / (3 * sigmas.array())).square());
    Eigen::Matrix4d hessian = equations.hessian.cast<double>();
    hessian.diagonal() += pull;
    const Eigen::Vector4d step =
        hessian.llt().solve(-equations.gradient.cast<double>() - pull.cwiseProduct(away));
    if (!step.allFinite()) break;
    match.pose = {match.pose.x_m + step[0], match.pose.y_m + step[1],
                  wrap_angle(match.pose.yaw_rad + step[2])};
    match.twist_rad += step[3];

    const double step_m = step.head<2>().norm() + kLeverM * step.tail<2>().norm();
    moved_m += step_m;
    if (kernel_m <= kFineKernelM && step_m < kSettledM) break;
    const bool tightens = step_m < kernel_m / 4 || iteration >= kMostIterations / 2;
    if (tightens) kernel_m = std::max(kernel_m / 2, kFineKernelM);
  }

  const auto count = static_cast<double>(std::max<std::size_t>(surfels.size(), 1));
  const double innovation =
      std::log1p(departure(match, prior).cwiseQuotient(sigmas).head<3>().squaredNorm() / 4);
  match.fit = equations.inliers / count;
  // With few surfels a good fit can be chance, so the prior then counts for more.
  match.score = match.fit - innovation * (0.02 + 2 / count);
  match.min_eigenvalue = min_eigenvalue_of(equations.hessian);
  match.offset_m = equations.offsets / (equations.weights + 1);
  return match;
}

std::vector<TimedSurfel> sample_of(const std::vector<TimedSurfel>& surfels, std::size_t most) {
  if (surfels.size() <= most) return surfels;
  std::vector<TimedSurfel> sample(most);
  for (std::size_t i = 0; i < most; ++i) sample[i] = surfels[i * surfels.size() / most];
  return sample;
}

}  // namespace navmend::slam
