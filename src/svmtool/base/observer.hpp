#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace svmtool {

/// How long work tells its caller what is going on. This base class ignores everything.
class Observer {
 public:
  virtual ~Observer() = default;

  /// `done` of `total` steps of `stage` are finished. May be called from any thread.
  virtual void progress(std::string_view /*stage*/, std::size_t /*done*/, std::size_t /*total*/) {}

  /// Something that the user should know, though the work goes on.
  virtual void warning(std::string_view /*message*/) {}
};

/// Counts the steps of one stage, from any thread.
class Progress {
 public:
  Progress(Observer& observer, std::string stage, std::size_t total)
      : observer_(observer), stage_(std::move(stage)), total_(total) {
    observer_.progress(stage_, 0, total_);
  }

  void advance(std::size_t steps = 1) {
    const std::scoped_lock lock(mutex_);
    done_ += steps;
    observer_.progress(stage_, done_, total_);
  }

 private:
  Observer& observer_;
  std::string stage_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::mutex mutex_;
};

}  // namespace svmtool
