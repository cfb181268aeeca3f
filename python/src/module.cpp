#include <pybind11/stl/filesystem.h>

#include "bindings.hpp"
#include "navmend/base/detail/output_file.hpp"
#include "navmend/base/detail/text.hpp"

namespace navmend::python {
namespace {

namespace py = pybind11;

void raise_as(const char* type_name, const Error& error) {
  const py::object type = py::module_::import("navmend.errors").attr(type_name);
  py::set_error(type, type(printable(error.what()), printable(error.hint())));
}

void translate(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const Cancelled&) {  // A signal broke a write off.
    if (PyErr_CheckSignals() == 0) PyErr_SetNone(PyExc_KeyboardInterrupt);
  } catch (const UsageError& error) {
    raise_as("UsageError", error);
  } catch (const InputError& error) {
    raise_as("InputError", error);
  } catch (const OutputError& error) {
    raise_as("OutputError", error);
  } catch (const Error& error) {
    raise_as("Error", error);
  }
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(translate);
  module.attr("version") = NAVMEND_VERSION;
  module.def("write_file", &write_file);
  bind_options(module);
  bind_commands(module);
  bind_engine(module);
  bind_learners(module);
}

}  // namespace navmend::python
