#include "navmend/slam/detail/registration.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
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

/// How far a surfel is from its partner, and its weight by the Geman-McClure kernel.
struct Residual {
  /// `arm` leads from the scanner to the surfel, and `apart` from the partner to the surfel.
  Residual(Point arm, Point apart, const Surfel& partner, float kernel_m)
      : squared_m(partner.flat ? square(dot(apart, partner.normal)) : dot(apart, apart)) {
    // Far surfels are placed less well, by the scanner and by the heading.
    const float spread = 1 + dot(arm, arm) * square(1 / kFarM);
    closeness = 1 / (1 + squared_m / (square(kernel_m) * spread));
    weight = square(closeness) / spread * (partner.flat ? 1 : 0.5F);
  }

  float squared_m;
  float closeness;  ///< From 0 to 1.
  float weight;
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
    const Residual residual(arm, apart, partner, kernel_m);
    const auto add = [&](Point normal) {
      const float lever_m = cross(arm, normal);
      equations.add({normal.x, normal.y, lever_m, lever_m * surfel.time}, dot(apart, normal),
                    residual.weight);
    };
    add(partner.normal);
    if (!partner.flat) add(turned_left(partner.normal));
    equations.inliers += residual.closeness;
  }
  return equations;
}

/// The inverse of the pose's covariance, from the residuals and their slopes (Censi, 2007).
///
/// Noisy normals make the plain Hessian claim a hold along a bare corridor. Here each slope by the
/// map's normal is multiplied with the one by the scan's, whose noise is independent and cancels.
Eigen::Matrix3d information_of(const std::vector<TimedSurfel>& surfels,
                               const std::vector<const Surfel*>& partners, const Match& match) {
  // The three are set by comparing steps with the twin's truth, and narrow views with whole ones.
  constexpr float kClutterShare = 0.05F;  // A lone return is often on a wall that is seen edge-on.
  constexpr double kNoiseFloor = 1;       // Of the products' eigenvalues, in surfels.
  constexpr double kCorrelation = 2.25;   // So many residuals count as one.
  const Rigid from_map(match.pose.inverse());
  const auto twist_rad = static_cast<float>(match.twist_rad);
  Eigen::Matrix3f products = Eigen::Matrix3f::Zero();
  float squares = square(kResidualM);
  float weights = 1;

  for (std::size_t i = 0; i < surfels.size(); ++i) {
    if (partners[i] == nullptr) continue;
    const TimedSurfel& surfel = surfels[i];
    const Surfel partner = moved(from_map, *partners[i]);
    const Point at = surfel.at + twist_rad * surfel.time * turned_left(surfel.at);
    const Residual residual(at, at - partner.at, partner, kFineKernelM);
    const auto slope = [&](Point normal) {
      return Eigen::Vector3f(normal.x, normal.y, cross(at, normal));
    };
    if (partner.flat) {
      const Point own = surfel.flat ? surfel.normal : partner.normal;
      products.noalias() += residual.weight * slope(partner.normal) * slope(own).transpose();
    } else {
      for (const Point axis : {Point{1, 0}, Point{0, 1}}) {
        products.noalias() +=
            kClutterShare * residual.weight * slope(axis) * slope(axis).transpose();
      }
    }
    squares += residual.weight * residual.squared_m;
    weights += residual.weight;
  }
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  solver.computeDirect((products + products.transpose()).cast<double>() / 2);
  const Eigen::Vector3d held = (solver.eigenvalues().array() - kNoiseFloor).max(0);
  return solver.eigenvectors() * held.asDiagonal() * solver.eigenvectors().transpose() *
         (weights / (kCorrelation * squares));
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
  float kernel_m = std::clamp<float>(prior.point_sigma_m(), kFineKernelM, kCoarseKernelM);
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
  match.information = information_of(surfels, partners, match);
  return match;
}

PoseCovariance posterior_covariance(const Match& match, const PoseCovariance& prior) {
  return (match.information + prior.inverse()).inverse() + match.ambiguity;
}

std::vector<TimedSurfel> sample_of(const std::vector<TimedSurfel>& surfels, std::size_t most) {
  if (surfels.size() <= most) return surfels;
  std::vector<TimedSurfel> sample(most);
  for (std::size_t i = 0; i < most; ++i) sample[i] = surfels[i * surfels.size() / most];
  return sample;
}

}  // namespace navmend::slam
