#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "support/scratch.hpp"

namespace navmend::test {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// Runs a shell command in the scratch folder, with this build's navmend on the path.
inline Outcome shell(const Scratch& scratch, const std::string& command) {
  const Scratch printed;
  const std::filesystem::path build =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  const std::string script = "cd '" + (scratch / "").string() + "' && PATH='" + build.string() +
                             "':$PATH\n" + command + "\n";
  const std::string line = "bash '" + printed.write("script", script).string() + "' </dev/null >'" +
                           (printed / "out").string() + "' 2>'" + (printed / "err").string() + "'";
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), printed.read("out"), printed.read("err")};
}

}  // namespace navmend::test
