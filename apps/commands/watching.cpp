#include "commands/watching.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

#include "cli/stop_signals.hpp"
#include "svmtool/watch.hpp"

namespace svmtool::cli {
namespace {

constexpr const char* kStandardOutput = "/proc/self/fd/1";

/// What must be printed before the first row: the end of a line that was cut off, and the header unless it is there.
std::string opening(const std::string& header) {
  std::ifstream earlier(kStandardOutput);
  std::string plain_header = header;
  std::erase(plain_header, '"');
  bool has_header = false;
  bool is_cut = false;
  for (std::string line; std::getline(earlier, line); is_cut = earlier.eof()) {
    // A spreadsheet may have saved the file meanwhile.
    std::erase_if(line, [](char c) { return c == '\r' || c == '"'; });
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    has_header = has_header || line + '\n' == plain_header;
    std::ranges::replace_if(
        line, [](char c) { return c == ';' || c == '\t'; }, ',');
    const bool is_header = (',' + line + ',').find(",path,") != std::string::npos;
    const bool is_other = line.starts_with("{path:") ? !header.empty() : is_header && !has_header;
    if (is_other && !earlier.eof()) {
      throw Error("the file that the output is appended to has rows of another format, or with other columns",
                  "give the options of the earlier run, or append to a new file");
    }
  }
  return (is_cut ? "\n" : "") + (has_header ? "" : header);
}

}  // namespace

void watch(const Model& model, const PredictionStream::Options& options, const Arguments& arguments,
           const std::string& header, const PredictionStream::Receiver& receive, Terminal& terminal) {
  std::error_code ignored;
  const bool is_file = std::filesystem::is_regular_file(kStandardOutput, ignored);
  const std::string first = is_file ? opening(header) : header;
  WatchOptions watching{.folders = {arguments.operands().begin() + 1, arguments.operands().end()},
                        .earlier_answers = is_file ? kStandardOutput : "",
                        .prediction = options};
  for (const char* flag : {"--sort-into", "--maps"}) {
    if (arguments.has(flag)) watching.outputs.push_back(*arguments.text(flag));
  }
  bool has_begun = false;
  watching.wait = [&](std::chrono::milliseconds pause) {
    // Nothing is printed until the earlier rows and their time have been read.
    if (!std::exchange(has_begun, true)) {
      catch_stop_signals();
      terminal.print(first);
      terminal.note("watching; Ctrl+C stops");
    }
    return keep_running(pause);
  };
  watch_folders(model, watching, receive, terminal);
}

}  // namespace svmtool::cli
