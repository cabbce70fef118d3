#pragma once

#include <string>

#include "svmtool/base/error.hpp"

namespace svmtool::test {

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
