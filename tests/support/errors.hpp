#pragma once

#include <optional>
#include <string>

#include "svmtool/error.hpp"

namespace svmtool::test {

/// The Diagnosis of the Error that `action` throws.
template <class Action>
std::optional<Diagnosis> diagnosis_from(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.diagnosis();
  }
  return std::nullopt;
}

/// The cause and the advice of the Error that `action` throws, or "no error".
template <class Action>
std::string error_from(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return std::string(error.what()) + "\n" + error.advice();
  }
  return "no error";
}

}  // namespace svmtool::test
