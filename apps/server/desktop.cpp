#include "server/desktop.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <array>

#include "cli/arguments.hpp"

namespace svmtool::server {

bool open_browser(const std::string& address) {
  const std::string browser = cli::environment("BROWSER");
  // Without a display, xdg-open would start a text browser, which cannot show the page.
  if (browser.empty() && cli::environment("DISPLAY").empty() && cli::environment("WAYLAND_DISPLAY").empty())
    return false;
  std::string program = browser.empty() ? "xdg-open" : browser;
  std::string argument = address;
  const std::array<char*, 3> words{program.data(), argument.data(), nullptr};

  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    ::posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  ::posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);  // Or the browser would keep our port.
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);  // Ctrl+C here must not close the browser.
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, words[0], &files, &attributes, words.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  return error == 0;
}

}  // namespace svmtool::server
