#pragma once

#include <pybind11/pybind11.h>

#include <filesystem>
#include <map>
#include <string>

#include "navmend/jobs/detail/command.hpp"

/// The parts of navmend._core. python/navmend/_core.pyi has their signatures.
namespace navmend::python {

void bind_options(pybind11::module_& module);
void bind_commands(pybind11::module_& module);
void bind_engine(pybind11::module_& module);
void bind_learners(pybind11::module_& module);

/// Throws UsageError if there is none.
const jobs::Command& command_named(std::string_view name);

/// Keyword options, each spelt as its flag's value would be.
struct Keywords {
  std::map<std::string, std::string> values;
  std::filesystem::path config;

  /// The config file's settings and the keywords, which some option of `known` must take.
  [[nodiscard]] Settings settings(OptionTable known) const;
};

}  // namespace navmend::python
