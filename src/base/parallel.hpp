#pragma once

#include <cstddef>
#include <functional>

#include "svmtool/resources.hpp"

namespace svmtool {

/// Calls `body(i)` for every i below `count`, on up to `max_workers` threads at once. Calls may nest.
/// If some throw, the exception of the lowest i is rethrown, so that errors do not depend on the thread count.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body,
                  std::size_t max_workers = static_cast<std::size_t>(-1));

/// Calls `body(first, size)` in parallel for consecutive chunks of at most `chunk` that cover 0 ... count - 1.
void parallel_chunks(std::size_t count, std::size_t chunk, const std::function<void(std::size_t, std::size_t)>& body);

/// Runs `work` so that this thread steals no unrelated tasks while it waits for a loop. That is needed under a lock.
void isolated(const std::function<void()>& work);

/// Runs `work` with `thread_count` set to `threads`.
void limit_threads(std::size_t threads, const std::function<void()>& work);

}  // namespace svmtool
