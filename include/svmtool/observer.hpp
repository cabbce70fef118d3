#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "svmtool/error.hpp"

namespace svmtool {

/// Something that the user should know, though the work goes on.
struct Warning {
  std::string message;
  Diagnosis diagnosis{};
};

/// Follows long work, and can stop it. Any thread may call its members. This base class ignores everything.
class SVMTOOL_API Observer {
 public:
  virtual ~Observer() = default;

  /// For callers that do not want to know.
  static Observer& none();

  /// `done` of `total` steps of `stage` are finished.
  virtual void progress(std::string_view /*stage*/, std::size_t /*done*/, std::size_t /*total*/) {}
  /// How the stage is going, such as "4.2 % error on held-out images". It holds until the stage ends.
  virtual void status(std::string_view /*text*/) {}
  /// What is being done, where the user might not expect it: a download, say.
  virtual void note(std::string_view /*message*/) {}
  virtual void warning(const Warning& /*warning*/) {}
  /// Asked between steps. Once it is true the call throws Cancelled, and leaves no file half written.
  [[nodiscard]] virtual bool cancelled() { return false; }
};

/// It is no Error, so that no handler of bad data takes it for one.
class SVMTOOL_API Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace svmtool
