#pragma once

#include <mutex>
#include <string>

#include "svmtool/observer.hpp"

namespace svmtool {

inline void throw_if_cancelled(Observer& observer) {
  if (observer.cancelled()) throw Cancelled();
}

/// Counts the steps of one stage, from any thread. Every member throws Cancelled if the observer asks for it.
class Progress {
 public:
  Progress(Observer& observer, std::string stage, std::size_t total);

  void advance(std::size_t steps = 1);
  /// Checks for cancellation within a long step.
  void poll() const { throw_if_cancelled(observer_); }

 private:
  Observer& observer_;
  std::string stage_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::mutex mutex_;
};

}  // namespace svmtool
