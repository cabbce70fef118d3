#include "base/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#ifdef SVMTOOL_RACE_CHECK
#include <sanitizer/tsan_interface.h>
#endif

namespace svmtool {
namespace {

/// An ordering between threads that TBB guarantees. ThreadSanitizer cannot see into TBB, so it is annotated here.
struct HappensBefore {
#ifdef SVMTOOL_RACE_CHECK
  void release() { __tsan_release(this); }
  void acquire() { __tsan_acquire(this); }
#else
  void release() {}
  void acquire() {}
#endif
};

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body, std::size_t max_workers) {
  // Workers take the steps in order. A failure lowers `end` to its step, so that no later one is started.
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> end = count;
  std::mutex mutex;
  std::exception_ptr failure;
  const auto work = [&] {
    for (std::size_t i = next++; i < end; i = next++) {
      try {
        body(i);
      } catch (...) {
        const std::scoped_lock lock(mutex);
        if (i < end) {
          end = i;
          failure = std::current_exception();
        }
      }
    }
  };

  const std::size_t workers = std::min({count, max_workers, thread_count()});
  if (workers <= 1) {
    work();
  } else {
    HappensBefore start;
    HappensBefore finish;
    const auto worker = [&](std::size_t) {
      start.acquire();
      work();
      finish.release();
    };
    start.release();
    tbb::parallel_for(std::size_t{0}, workers, worker, tbb::simple_partitioner());
    finish.acquire();
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_chunks(std::size_t count, std::size_t chunk, const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for((count + chunk - 1) / chunk,
               [&](std::size_t i) { body(i * chunk, std::min(chunk, count - i * chunk)); });
}

void isolated(const std::function<void()>& work) {
  // A thread outside TBB's arenas cannot steal tasks, and starting TBB would slow a single prediction.
  if (tbb::this_task_arena::current_thread_index() == tbb::task_arena::not_initialized) return work();
  tbb::this_task_arena::isolate(work);
}

std::size_t thread_count() { return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()); }

void limit_threads(std::size_t threads, const std::function<void()>& work) {
  if (threads == thread_count()) return work();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

}  // namespace svmtool
