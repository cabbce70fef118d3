#include "cli/stop_signals.hpp"

#include <semaphore.h>

#include <cerrno>
#include <csignal>
#include <ctime>

namespace svmtool::cli {
namespace {

sem_t stop_signals;

}  // namespace

void catch_stop_signals() {
  ::sem_init(&stop_signals, 0, 0);
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { ::sem_post(&stop_signals); };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
  // SIGHUP stops the program too, except under nohup. A closing terminal may send it twice, so its handler stays.
  struct sigaction hangup {};
  action.sa_flags = SA_RESTART;
  if (::sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) ::sigaction(SIGHUP, &action, nullptr);
}

bool keep_running(std::chrono::milliseconds pause) {
  timespec end{};
  ::clock_gettime(CLOCK_MONOTONIC, &end);
  const std::chrono::nanoseconds rest = std::chrono::nanoseconds(end.tv_nsec) + pause;
  end = {end.tv_sec + rest / std::chrono::seconds(1), (rest % std::chrono::seconds(1)).count()};
  while (::sem_clockwait(&stop_signals, CLOCK_MONOTONIC, &end) != 0) {
    if (errno != EINTR) return true;
  }
  return false;
}

}  // namespace svmtool::cli
