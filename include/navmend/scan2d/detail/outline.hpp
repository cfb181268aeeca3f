#pragma once

#include <vector>

#include "navmend/scan2d/detail/echoes.hpp"

namespace navmend::scan2d {

/// The surfaces of one scan as straight edges, counter-clockwise, for rays to be cast against.
struct Outline {
  struct Vertex {
    Point at;
    float solidity;  ///< Of the edge to the next vertex; see Echo.
  };

  /// A circle around the edges that start at kSize vertices in a row.
  struct Chunk {
    static constexpr std::size_t kSize = 8;
    Point centre;
    float radius_m;
  };

  /// Edges are as long as the scan's noise allows, which also averages that out.
  Outline(const std::vector<Echo>& echoes, float step_rad);

  std::vector<Vertex> vertices;
  std::vector<Chunk> chunks;
};

}  // namespace navmend::scan2d
