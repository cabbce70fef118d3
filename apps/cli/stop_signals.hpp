#pragma once

#include <chrono>

// For commands that run until they are told to stop.
namespace svmtool::cli {

/// From now on Ctrl+C, a plain kill and a closed terminal do not end the program at once. A second Ctrl+C does.
void catch_stop_signals();

/// Waits for `pause` and returns true, or returns false as soon as a stop signal has come.
bool keep_running(std::chrono::milliseconds pause);

}  // namespace svmtool::cli
