#include "cli/stdin_lines.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string_view>
#include <system_error>
#include <vector>

#include "cli/lists.hpp"
#include "svmtool/error.hpp"

namespace svmtool::cli {
namespace {

constexpr std::size_t kMaxPathBytes = std::size_t{1} << 16U;

/// Waits for input, and returns what has arrived; nothing at its end.
std::string read_available() {
  std::string bytes(kMaxPathBytes, '\0');
  while (true) {
    const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count >= 0) return bytes.substr(0, count);
    if (errno != EINTR && errno != EAGAIN) throw Error("cannot read stdin: " + std::generic_category().message(errno));
    pollfd input{STDIN_FILENO, POLLIN, 0};
    ::poll(&input, 1, -1);
  }
}

}  // namespace

void for_arriving_lines(const std::function<void(std::span<const std::string>)>& take) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  constexpr const char* kAdvice = "give the path of one image on each line, in UTF-8";
  std::string unfinished;
  for (bool ended = false; !ended;) {
    const std::string arrived = read_available();
    if (arrived.find('\0') != std::string::npos)
      throw Error("stdin holds binary data or UTF-16, not a list of paths", kAdvice);
    ended = arrived.empty();
    std::vector<std::string> lines = split(unfinished + (ended ? "\n" : arrived), '\n');
    unfinished = lines.back();
    lines.pop_back();
    const auto is_long = [](const std::string& line) { return line.size() > kMaxPathBytes; };
    const auto first_long = std::ranges::find_if(lines, is_long);
    const bool too_long = first_long != lines.end() || is_long(unfinished);
    lines.erase(first_long, lines.end());
    for (std::string& line : lines) {
      if (line.ends_with('\r')) line.pop_back();
      if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    }
    std::erase_if(lines, [](const std::string& line) { return line.find_first_not_of(" \t\r") == std::string::npos; });
    take(lines);
    if (too_long) {
      throw Error(fmt::format("a line of stdin is longer than the limit of {} KiB", kMaxPathBytes >> 10U), kAdvice);
    }
  }
}

}  // namespace svmtool::cli
