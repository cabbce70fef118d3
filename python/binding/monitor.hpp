#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "binding.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/resources.hpp"

namespace svmtool::python {

/// The letterbox between a long call and the Python thread that waits for it (see _running.py). The library's threads
/// leave news here, and Python collects it, so that none of them ever needs the GIL.
class Monitor : public Observer {
 public:
  enum class Kind { Note, Warning, NotConverged, Skipped };
  using Messages = std::vector<std::pair<Kind, std::string>>;
  /// The stage, the steps done, all steps, and the status.
  using Position = std::tuple<std::string, std::size_t, std::size_t, std::string>;

  explicit Monitor(std::size_t threads) : threads_(threads) {}

  /// The result of `work`, which runs without the GIL and so may touch no Python object.
  template <class Work>
  auto run(const Work& work) const {
    const nb::gil_scoped_release released;
    std::optional<decltype(work())> result;
    with_threads(threads_, [&] { result.emplace(work()); });
    return std::move(*result);
  }

  void progress(std::string_view stage, std::size_t done, std::size_t total) override;
  void status(std::string_view text) override;
  void note(std::string_view message) override;
  void warning(const Warning& warning) override;
  bool cancelled() override { return cancelled_; }

  void cancel() { cancelled_ = true; }
  std::optional<Position> position();
  /// Those that came since the last call.
  Messages take_messages();

 private:
  std::size_t threads_;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  std::optional<Position> position_;
  Messages messages_;
};

}  // namespace svmtool::python
