#include "errors.hpp"

#include <exception>
#include <string>

#include "binding.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool::python {
namespace {

std::string what_to_pass(const Diagnosis& diagnosis) {
  switch (diagnosis.kind) {
    case Diagnosis::OverBudget:
      return "pass memory=" + std::to_string(diagnosis.bytes) + " or more, or use fewer samples or features";
    case Diagnosis::NotImages:
      return "leave out the settings for images";
    case Diagnosis::MissingRange:
      return "train with range=(low, high) to set their scale, or give uint8 pixels";
    case Diagnosis::NoWeights:
    case Diagnosis::OtherWeights:
      return "pass network= the folder of the right weights, which svmtool.fetch_network() gives where it is online";
    case Diagnosis::TooManyFolds:
      return "pass folds=" + diagnosis.value;
    case Diagnosis::UnusedParameter:
      return "choose one of these kernels: " + diagnosis.value;
    case Diagnosis::GridEdge:
      return "give " + diagnosis.setting + " a wider list";
    default:
      return "";
  }
}

void set_error(const char* type, const Error& error) {
  const std::string message = as_utf8(worded(error.what(), error.advice(), error.diagnosis()));
  PyErr_SetString(nb::module_::import_("svmtool._errors").attr(type).ptr(), message.c_str());
}

}  // namespace

std::string worded(std::string message, const std::string& advice, const Diagnosis& diagnosis) {
  for (const std::string& line : {advice, what_to_pass(diagnosis)}) {
    if (!line.empty()) message.append("\n").append(line);
  }
  return message;
}

void bind_errors(nb::module_& /*core*/) {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const UsageError& error) {
      set_error("UsageError", error);
    } catch (const Error& error) {
      set_error("Error", error);
    }
  });
}

}  // namespace svmtool::python
