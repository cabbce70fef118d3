#include "base/progress.hpp"

#include <utility>

namespace svmtool {

Observer& Observer::none() {
  static Observer observer;
  return observer;
}

Progress::Progress(Observer& observer, std::string stage, std::size_t total)
    : observer_(observer), stage_(std::move(stage)), total_(total) {
  advance(0);
}

void Progress::advance(std::size_t steps) {
  const std::scoped_lock lock(mutex_);
  done_ += steps;
  observer_.progress(stage_, done_, total_);
  poll();
}

}  // namespace svmtool
