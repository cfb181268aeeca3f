#include <fmt/core.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "bindings.hpp"
#include "help.hpp"
#include "navmend/jobs/detail/logs.hpp"

namespace navmend::python {
namespace {

std::vector<std::string> names_in(const OptionTable& table, bool only_files) {
  std::vector<std::string> names;
  for (const Option& option : table.options()) {
    if (option.is_path || !only_files) names.push_back(option.name);
  }
  return names;
}

OptionTable options_of(std::string_view command) {
  return jobs::options_of(command_named(command));
}

}  // namespace

const jobs::Command& command_named(std::string_view name) {
  for (const jobs::Command& command : jobs::commands()) {
    if (command.name == name) return command;
  }
  throw UsageError(fmt::format("there is no command '{}'", name));
}

Settings Keywords::settings(OptionTable known) const {
  Settings made;
  for (const auto& [name, value] : values) made.set(name, value, known);
  if (!config.empty()) jobs::load_config(config, made);
  return made;
}

void bind_options(pybind11::module_& module) {
  pybind11::class_<Keywords>(module, "Keywords")
      .def(pybind11::init<std::map<std::string, std::string>, std::filesystem::path>());
  module.def("help", [](std::string_view name) { return cli::command_help(command_named(name)); });
  module.def("check_options", [](std::string_view command, const Keywords& keywords) {
    static_cast<void>(keywords.settings(options_of(command)));
  });
  module.def("file_options",
             [](std::string_view command) { return names_in(options_of(command), true); });
  module.def("files_named", [](std::string_view command, const Keywords& keywords) {
    return jobs::files_named(command_named(command), keywords.settings(options_of(command)));
  });
  module.def("reading_options", [] {
    OptionTable table;
    table.add_defaults<jobs::LogOptions>();
    return names_in(table, false);
  });
  module.def("output_formats", [] { return options_of("convert").find("format")->choices; });
}

}  // namespace navmend::python
