#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "cli/advice.hpp"
#include "cli/arguments.hpp"
#include "cli/lists.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool::cli {
namespace {

constexpr std::chrono::milliseconds kBarInterval{100};
constexpr std::size_t kBarWidth = 16;

/// If stderr fails, there is nowhere left to say so.
void to_stderr(std::string_view text) { static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr)); }

/// ", 3 min left", or nothing until the steps so far allow an estimate.
std::string time_left(std::chrono::duration<double> spent, std::size_t done, std::size_t to_do) {
  if (spent.count() < 2 || done == 0) return "";
  const double seconds = spent.count() * static_cast<double>(to_do) / static_cast<double>(done);
  return seconds < 100 ? fmt::format(", {:.0f} s left", seconds) : fmt::format(", {:.0f} min left", seconds / 60);
}

}  // namespace

Terminal::Terminal()
    : interactive_(::isatty(STDERR_FILENO) != 0),
      colour_(interactive_ && environment("NO_COLOR").empty() && environment("TERM") != "dumb"),
      next_bar_(Clock::now() + kBarInterval) {}

void Terminal::filter_libraries() {
  const auto write = [](void* /*cookie*/, const char* bytes, std::size_t size) -> ssize_t {
    const bool is_libsvm = std::string_view(bytes, size).find("WARNING: reaching max number") != std::string_view::npos;
    return is_libsvm ? static_cast<ssize_t>(size) : ::write(STDERR_FILENO, bytes, size);
  };
  if (std::FILE* filtered = ::fopencookie(nullptr, "w", {.write = write})) {
    static_cast<void>(std::setvbuf(filtered, nullptr, _IONBF, 0));
    stderr = filtered;
  }
}

Terminal::~Terminal() { clear_bar(); }

void Terminal::print(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  clear_bar();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write the results to stdout: " + std::generic_category().message(errno));
  }
}

void Terminal::progress(std::string_view stage, std::size_t done, std::size_t total) {
  if (!interactive_ || quiet_) return;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (stage != stage_ || done == 0) {
    stage_ = stage;
    stage_start_ = now;
    first_done_ = done;
    status_.clear();
  }
  if (done >= total) return clear_bar();
  if (now < next_bar_ && (done > 0 || bar_length_ == 0)) return;
  next_bar_ = now + kBarInterval;
  const std::string bar =
      fmt::format("{:<16} [{:<{}}] {:3} %{}{}", stage, std::string(kBarWidth * done / total, '#'), kBarWidth,
                  100 * done / total, time_left(now - stage_start_, done - first_done_, total - done), status_);
  bar_length_ = std::max(bar_length_, bar.size());
  to_stderr(fmt::format("\r{:<{}}", bar, bar_length_));
}

void Terminal::status(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  status_ = fmt::format(", {}", text);
}

void Terminal::warning(const Warning& warning) { say("warning", "33", worded(warning)); }

void Terminal::note(std::string_view message) {
  if (!quiet_) say("note", "36", with_flags(std::string(message)));
}

void Terminal::hint(std::string_view message) {
  if (interactive_ && !quiet_) say("hint", "36", message);
}

void Terminal::error(std::string_view cause, std::string_view advice) {
  say("error", "31", cause);
  if (advice.empty()) return;
  for (const std::string& line : split(advice, '\n')) to_stderr("  " + printable(line) + '\n');
}

void Terminal::say(std::string_view kind, std::string_view colour, std::string_view message) {
  const std::scoped_lock lock(mutex_);
  clear_bar();
  const std::string label = colour_ ? fmt::format("\x1b[1;{}m{}:\x1b[0m", colour, kind) : fmt::format("{}:", kind);
  to_stderr(label + ' ' + printable(message) + '\n');
}

void Terminal::clear_bar() {
  if (bar_length_ > 0) to_stderr('\r' + std::string(bar_length_, ' ') + '\r');
  bar_length_ = 0;
}

}  // namespace svmtool::cli
