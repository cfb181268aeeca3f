#include "python_monitor.hpp"

#include "navmend/base/detail/text.hpp"

namespace navmend::python {

namespace py = pybind11;

PythonMonitor::PythonMonitor(py::object on_progress) : on_progress_(std::move(on_progress)) {}

bool PythonMonitor::is_due() const {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return false;
  next_ = now + std::chrono::milliseconds(100);
  return true;
}

void PythonMonitor::warn(const std::string& message) {
  const py::gil_scoped_acquire gil;
  py::module_::import("navmend.errors").attr("warn")(printable(message));
}

void PythonMonitor::progress(std::string_view step, double share) {
  if (!is_due()) return;
  const py::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  if (!on_progress_.is_none()) on_progress_(step, share);
}

bool PythonMonitor::is_asked_to_stop() const {
  if (!is_due()) return false;
  const py::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() == 0) return false;
  if (PyErr_ExceptionMatches(PyExc_KeyboardInterrupt) == 0) throw py::error_already_set();
  PyErr_Clear();
  return true;
}

}  // namespace navmend::python
