#pragma once

#include <csetjmp>

namespace svmtool {

/// The way out of libjpeg and libpng, whose error callbacks must not return. An exception may not cross C code, so
/// the callback jumps back to `attempt`, whose caller throws.
class ErrorTrap {
 public:
  /// Whether `calls` ran to its end. The jump skips destructors, so `calls` must create no object that has one.
  template <class Calls>
  [[nodiscard]] bool attempt(const Calls& calls) {
    if (setjmp(landing_) != 0) return false;
    calls();
    return true;
  }

  /// Abandons the `attempt` that is under way.
  [[noreturn]] void spring() { std::longjmp(landing_, 1); }

 private:
  std::jmp_buf landing_{};
};

}  // namespace svmtool
