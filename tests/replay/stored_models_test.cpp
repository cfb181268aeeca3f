#include "support/program.hpp"

namespace navmend::test {
namespace {

// Released programs wrote these models, and the tests of lidar and track load them. One that is
// remade proves nothing about the files that users hold, so add a file, and never change a sum.
constexpr const char* kStoredModels = R"(
2a6195ce1b099e6afc074ebfe3e4bbebc68cc4994e78200097acef81a041cbde  tests/lidar/models/adaboost-v1.model
bfa978834cb27bc97ac7e17b95f421058ecfa7b30c40a7a95e82ead63fee104b  tests/lidar/models/bagging-v1.model
9000de09b5f23ea69a3c92fc0b86e6a919058d3c8eb49d71304eeb542e61ebad  tests/lidar/models/boost-v1.model
9c2c993ac98e03832062c7ec5a2c83b71fac5f310314865bd5da49c76602e6b9  tests/lidar/models/forest-v1.model
e1a7544a55c831dec747a11861c2a82051fe193d532254f0284fc67686f570ef  tests/lidar/models/knn-v1.model
6307e09e7a824279112b9eebbe56633f0e933a2184ef8a867d54bba1a184b145  tests/lidar/models/meta-v1.model
9c9f21bbdc866a4f37ef63b411a00275be92b50f855f6e127e3ec7b7501b2675  tests/lidar/models/tree-v1.model
74039d4481c84693a138cd2285306a69e818d517e3aec80ac48ca43da7e2377c  tests/track/models/auto-1.model
a2e9d6e23b7e890907d054615e87bd539c5090dc472739a1b42e5485b9b15999  tests/track/models/mmp-1.model
)";

TEST(StoredModels, AreTheBytesThatWereReleased) {
  const std::string root = std::filesystem::current_path();
  const Outcome sums =
      shell(Scratch(), "cd '" + root + "' && LC_ALL=C && sha256sum tests/*/models/*.model");
  EXPECT_EQ("\n" + sums.out, kStoredModels) << sums.err;
}

}  // namespace
}  // namespace navmend::test
