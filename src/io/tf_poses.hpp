#pragma once

#include <memory>
#include <string>
#include <vector>

#include "navmend/data/source.hpp"

namespace navmend::io {

/// Adds to `source` the pose stream "/tf:PARENT:CHILD" for each link on /tf, and one for each
/// "/tf:ANCESTOR:DESCENDANT" among `asked`. A composed pose is given at each stamp of the moving
/// link nearest to the descendant.
std::unique_ptr<Source> with_tf_poses(std::unique_ptr<Source> source,
                                      const std::vector<std::string>& asked);

}  // namespace navmend::io
