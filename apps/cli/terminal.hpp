#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

#include "svmtool/observer.hpp"

namespace svmtool::cli {

/// The program's two streams: results go to stdout, and all else to stderr. Bars, hints and colour appear only on a
/// terminal.
class Terminal : public Observer {
 public:
  Terminal();
  ~Terminal() override;

  /// libsvm writes one line straight to stderr when it gives up, which our own warning says better. This drops it.
  static void filter_libraries();

  void set_quiet(bool quiet) { quiet_ = quiet; }

  /// Writes to stdout at once. Throws if that fails.
  void print(std::string_view text);

  void progress(std::string_view stage, std::size_t done, std::size_t total) override;
  void status(std::string_view text) override;
  void warning(const Warning& warning) override;
  /// Something worth knowing about the output; not under --quiet.
  void note(std::string_view message) override;
  /// A suggestion for a person at a terminal.
  void hint(std::string_view message);
  void error(std::string_view cause, std::string_view advice);

 private:
  using Clock = std::chrono::steady_clock;

  void say(std::string_view kind, std::string_view colour, std::string_view message);
  void clear_bar();

  bool interactive_;
  bool colour_;
  bool quiet_ = false;
  std::size_t bar_length_ = 0;  ///< 0 unless a bar is shown.
  Clock::time_point next_bar_;
  /// For the time that is left: the current stage, when it was first reported, and how many steps were done by then.
  std::string stage_;
  Clock::time_point stage_start_;
  std::size_t first_done_ = 0;
  std::string status_;
  std::mutex mutex_;
};

}  // namespace svmtool::cli
