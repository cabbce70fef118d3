#pragma once

#include <stdexcept>
#include <string>
#include <utility>

/// Marks what the shared library exports.
#define SVMTOOL_API __attribute__((visibility("default")))

namespace svmtool {

/// Bad data or failed I/O. `what()` names the file and the cause; `advice()` says what to do, and may be empty.
class SVMTOOL_API Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause, std::string advice = {})
      : std::runtime_error(cause), advice_(std::move(advice)) {}

  [[nodiscard]] const std::string& advice() const noexcept { return advice_; }

 private:
  std::string advice_;
};

/// Options that are wrong whatever the data.
class SVMTOOL_API UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace svmtool
