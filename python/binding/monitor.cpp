#include "monitor.hpp"

#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "binding.hpp"
#include "errors.hpp"
#include "svmtool/error.hpp"
#include "svmtool/observer.hpp"

namespace svmtool::python {

void Monitor::progress(std::string_view stage, std::size_t done, std::size_t total) {
  const std::scoped_lock lock(mutex_);
  const bool goes_on = position_ && std::get<0>(*position_) == stage;
  position_ = Position(stage, done, total, goes_on ? std::get<3>(*position_) : "");
}

void Monitor::status(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (position_) std::get<3>(*position_) = text;
}

void Monitor::note(std::string_view message) {
  const std::scoped_lock lock(mutex_);
  messages_.emplace_back(Kind::Note, message);
}

void Monitor::warning(const Warning& warning) {
  Kind kind = Kind::Warning;
  if (warning.diagnosis.kind == Diagnosis::NotConverged) kind = Kind::NotConverged;
  if (warning.diagnosis.kind == Diagnosis::SkippedImage) kind = Kind::Skipped;
  const std::scoped_lock lock(mutex_);
  messages_.emplace_back(kind, worded(warning.message, "", warning.diagnosis));
}

std::optional<Monitor::Position> Monitor::position() {
  const std::scoped_lock lock(mutex_);
  return position_;
}

Monitor::Messages Monitor::take_messages() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(messages_, {});
}

void bind_monitor(nb::module_& core) {
  nb::enum_<Monitor::Kind>(core, "Kind")
      .value("Note", Monitor::Kind::Note)
      .value("Warning", Monitor::Kind::Warning)
      .value("NotConverged", Monitor::Kind::NotConverged)
      .value("Skipped", Monitor::Kind::Skipped);
  nb::class_<Monitor>(core, "Monitor")
      .def(nb::init<std::size_t>())
      .def("cancel", &Monitor::cancel)
      .def("position", &Monitor::position)
      .def("take_messages", &Monitor::take_messages);
}

}  // namespace svmtool::python
